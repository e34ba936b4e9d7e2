"""Draws call sites at random from a project's text, for a reader to label. It does not use callsite.

    python sample_sites.py FOLDER SUFFIX [--sites N] [--seed N]

Each is printed with its line, and with the definitions of that name which a pattern finds. Only names that the project
defines are drawn, since a call of any other cannot have a target in it.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String

DEFINITIONS = {
    ".kt": r"\bfun (?:<[^>]*> )?(?:[\w<>?, .]+\.)?(\w+)\(",
    ".php": r"\bfunction &?(\w+)\(",
    ".rb": r"\bdef (?:self\.)?(\w+[?!]?)",
}
CALLS = {
    ".kt": r"(?<![@\w])([a-z]\w*)(?:<[\w, ?]+>)?(?:\(| \{)",
    ".php": r"(?<![$\w])(?<!new )(\w+)\(",
    ".rb": r"(?<=[\w)\]?]\.)([a-z_]\w*+[?!]?+)(?! ?[-+|]?= )|(?<![@:.\w])([a-z_]\w*[?!]?)\(",
}


class Place(NamedTuple):
    path: str
    line: int
    column: int
    name: str
    text: str


def code_lines(path: Path) -> list[str]:
    """With comments and strings blanked."""
    tokens = get_lexer_for_filename(path.name).get_tokens_unprocessed(path.read_text("utf-8", "replace"))
    pieces = (re.sub(".", " ", text) if kind in Comment or kind in String else text for _, kind, text in tokens)
    return "".join(pieces).split("\n")


def draw(folder: Path, suffix: str, count: int, seed: int) -> list[tuple[Place, list[Place]]]:
    definitions, calls = defaultdict(list), []
    for file in sorted(folder.rglob(f"*{suffix}")):
        path, written = file.relative_to(folder).as_posix(), file.read_text("utf-8", "replace").split("\n")
        for number, (line, text) in enumerate(zip(code_lines(file), written, strict=False), 1):
            if defined := re.search(DEFINITIONS[suffix], line):
                definitions[defined[1]].append(Place(path, number, defined.start(1) + 1, defined[1], text.strip()))
            for call in re.finditer(CALLS[suffix], line):
                start = call.start(call.lastindex or 0)
                if not defined or start != defined.start(1):
                    calls.append(Place(path, number, start + 1, call[call.lastindex or 0], text.strip()))
    drawn = random.Random(seed).sample([call for call in calls if call.name in definitions], count)
    return [(call, definitions[call.name]) for call in sorted(drawn)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suffix", choices=DEFINITIONS)
    parser.add_argument("--sites", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for call, definitions in draw(options.folder, options.suffix, options.sites, options.seed):
        print(f"{call.path}:{call.line}:{call.column} {call.name} | {call.text}")
        print(*(f"    {one.path}:{one.line} {one.text}" for one in definitions), sep="\n")


if __name__ == "__main__":
    main()
