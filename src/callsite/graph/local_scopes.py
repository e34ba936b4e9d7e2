"""Where a name is a local of a file."""

from __future__ import annotations

import re

from callsite.graph.nodes import FUNCTION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads

    Lines = tuple[int, int]


class LocalScopes:
    """An index knows the locals from the lowering. In any other store, a function's text must show the declaration."""

    def __init__(self, reads: Reads, file: Node, text: str) -> None:
        self._reads = reads
        self._file = file
        self._text = text
        self._stored = reads.locals_in(file.path)
        self._shown: dict[str, list[Lines]] = {}

    def holds(self, name: str, line: int) -> bool:
        scopes = self._declaring(name) if self._stored is None else self._stored.get(name, ())
        return any(first <= line <= last for first, last in scopes)

    def _declaring(self, name: str) -> list[Lines]:
        if name not in self._shown:
            word = rf"(?<![\w.]){re.escape(name)}(?!\w)"
            declaration = re.compile(
                rf"\b(let|var|val|const|mut|as|for|lambda|catch) [\w, ({{\[]{{0,80}}{word}"
                rf"|{word}[\w, )}}\]]{{0,80}}(:?=(?!=)| in | of )|{word}: "
            )
            declared = [at for at, line in enumerate(self._text.split("\n"), 1) if declaration.search(line)]
            self._shown[name] = [
                (node.start_line, node.end_line)
                for node in self._reads.objects_in([self._file.path])
                if node.symbol_kind in (*FUNCTION_KINDS, "property")
                if re.search(word, (node.signature or "").partition("(")[2])
                or any(node.start_line <= line <= node.end_line for line in declared)
            ]
        return self._shown[name]
