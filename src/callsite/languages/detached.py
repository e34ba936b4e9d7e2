"""Finds the symbol of an attribute that the grammar cannot read, and that is therefore no part of the syntax tree."""

from __future__ import annotations

import re
from bisect import bisect_left

from callsite.facts.definitions import Definition, Kind
from callsite.languages.builder import Builder

_TOKEN = re.compile(rb"\S|\Z")


class Declarations:
    """A lowered file's symbols. In `code`, the attributes that were taken out are blank."""

    def __init__(self, b: Builder, code: bytes) -> None:
        self._definitions, self._code = b.definitions, code
        declared = [each for each in b.placements if b.definitions[each.definition].kind != Kind.MACRO]
        self._placements = sorted(declared, key=lambda each: each.name_start)
        self._names = [each.name_start for each in self._placements]

    def next_token(self, offset: int) -> int:
        found = _TOKEN.search(self._code, offset)
        return offset if found is None else found.start()

    def led_by(self, attribute_end: int) -> Definition | None:
        """The symbol in whose declaration the attribute comes before the name."""
        at = bisect_left(self._names, attribute_end)
        if at == len(self._names) or self._placements[at].start > self.next_token(attribute_end):
            return None
        return self._definitions[self._placements[at].definition]

    def closed_by(self, attribute_start: int) -> Definition | None:
        """The symbol in whose declaration the attribute comes after the name, outside all brackets and bodies."""
        at = bisect_left(self._names, attribute_start) - 1
        if at < 0:
            return None
        between = self._code[self._names[at] : attribute_start]
        if re.search(rb"[;{}]", between) or between.count(b"(") != between.count(b")"):
            return None
        return self._definitions[self._placements[at].definition]
