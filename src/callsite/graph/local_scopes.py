"""Where a name is a local of a file."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from callsite.graph.nodes import FUNCTION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.reads import Node, Reads

    Lines = tuple[int, int]


class LocalScopes:
    """An index knows the locals from the lowering. In any other store, a function's text must show the declaration."""

    def __init__(self, reads: Reads, file: Node) -> None:
        self._reads = reads
        self._file = file
        self._lines: dict[str, list[Lines]] = {}

    def holds(self, name: str, line: int) -> bool:
        if name not in self._lines:
            scopes = self._declaring(name) if self._stored is None else self._stored.get(name, ())
            self._lines[name] = _merged(scopes)
        scopes = self._lines[name]
        after = bisect_right(scopes, line, key=lambda scope: scope[0])
        return after > 0 and line <= scopes[after - 1][1]

    @cached_property
    def _stored(self) -> dict[str, list[Lines]] | None:
        return self._reads.locals_in(self._file.path)

    def _declaring(self, name: str) -> list[Lines]:
        word = rf"(?<![\w.]){re.escape(name)}(?!\w)"
        declaration = re.compile(
            rf"\b(let|var|val|const|mut|as|for|lambda|catch) [\w, ({{\[]{{0,80}}{word}"
            rf"|{word}[\w, )}}\]]{{0,80}}(:?=(?!=)| in | of )|{word}: "
        )
        lines = enumerate(self._reads.lines(self._file.path) or (), 1)
        declared = [number for number, line in lines if name in line and declaration.search(line)]
        return [
            (node.start_line, node.end_line)
            for node in self._functions
            if bisect_left(declared, node.start_line) < bisect_right(declared, node.end_line)
            or re.search(word, (node.signature or "").partition("(")[2])
        ]

    @cached_property
    def _functions(self) -> list[Node]:
        nodes = self._reads.objects_in([self._file.path])
        return [node for node in nodes if node.symbol_kind in (*FUNCTION_KINDS, "property")]


def _merged(scopes: Iterable[Lines]) -> list[Lines]:
    """Returns the same lines as ranges that are in order and do not overlap."""
    merged: list[Lines] = []
    for first, last in sorted(scopes):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
