"""Finds names as whole words in a file's text."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.nodes import Node

MAX_NAMES_SEARCHED = 16
"""For more names than this, it is quicker to go through a file's words once than to search for each name."""


class Word:
    """A name in a file's text, with its offsets, its line and its column."""

    __slots__ = ("column", "end", "line", "name", "start")

    def __init__(self, name: str, start: int, line: int, column: int) -> None:
        self.name = name
        self.start = start
        self.end = start + len(name)
        self.line = line
        self.column = column


class WordSearch:
    def __init__(self, names: frozenset[str]) -> None:
        is_few = len(names) <= MAX_NAMES_SEARCHED
        self._plain = frozenset() if is_few else frozenset(name for name in names if re.fullmatch(r"\w+", name))
        self._searched = names - self._plain

    def words_in(self, file: Node, text: str) -> Iterator[Word]:
        starts, ends = re.compile(file.conventions.word_start), re.compile(file.conventions.word_end)
        line, line_start, previous = 1, 0, 0
        for offset, name in sorted(self._candidates(text)):
            if starts.match(text, offset) and ends.match(text, offset + len(name)):
                if breaks := text.count("\n", previous, offset):
                    line, line_start = line + breaks, text.rfind("\n", previous, offset) + 1
                previous = offset
                yield Word(name, offset, line, offset - line_start + 1)

    def _candidates(self, text: str) -> Iterator[tuple[int, str]]:
        if self._plain:
            yield from ((found.start(), found[0]) for found in re.finditer(r"\w+", text) if found[0] in self._plain)
        for name in self._searched:
            offset = text.find(name)
            while offset >= 0:
                yield offset, name
                offset = text.find(name, offset + len(name))
