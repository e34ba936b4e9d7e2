"""Prints what rust-analyzer says each call in a Cargo project names, one JSON object a line, as truth for `score.py`.

    rust-analyzer scip FOLDER --output index.scip
    python rust_truth.py FOLDER index.scip > truth.jsonl

A site is the name of a function or a method before its arguments. Macros, closures and tuple structs are left out, and
so are calls of what a macro defines. rust-analyzer may give one symbol to several functions: each is then accepted.
"""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from callsite.features.compilers.scip import code_points, read_index

CALLED = re.compile(r"\s*(\(|::<)")


def main() -> None:
    root, documents = Path(sys.argv[1]), read_index(sys.argv[2]).documents
    documents = [document for document in documents if not document.path.startswith("..")]
    texts = {document.path: (root / document.path).read_text(encoding="utf-8").split("\n") for document in documents}
    defined: dict[str, set[tuple[str, int]]] = defaultdict(set)
    packages: set[str] = set()
    calls: dict[tuple[str, int, int, str], str] = {}
    for document in documents:
        for token in (each for each in document.occurrences() if each.symbol.endswith("().")):
            line = texts[document.path][token.line]
            start, end = (code_points(line, units, document.encoding) for units in (token.start, token.end))
            if line[:start].rstrip().endswith("fn") and token.is_definition:
                defined[token.symbol].add((document.path, token.line + 1))
                packages.add(token.symbol.split()[2])
            elif not token.is_definition and CALLED.match(line, end) and line[start:end].isidentifier():
                calls[document.path, token.line + 1, start + 1, line[start:end]] = token.symbol
    for (path, number, column, name), symbol in sorted(calls.items()):
        if defined[symbol] or symbol.split()[2] not in packages:
            targets = [{"path": where, "line": at} for where, at in sorted(defined[symbol])]
            site = {"path": path, "line": number, "column": column, "name": name, "startLine": number}
            print(json.dumps(site | {"targets": targets}))


if __name__ == "__main__":
    main()
