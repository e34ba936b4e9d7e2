"""Ties places to functions, so that a trace follows a function that moves and lapses for one that changes."""

from __future__ import annotations

import sqlite3
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from hashlib import blake2b
from typing import NamedTuple

from callsite.facts.definitions import CLASS_KINDS, FUNCTION_KINDS, Kind
from callsite.schema.keys import ANONYMOUS, file_key, object_id
from callsite.store.sites import Site, Symbol, content_hashes, sites_in, symbols_in

RUNNABLE_KINDS = FUNCTION_KINDS | {Kind.PROPERTY}


class Anchor(NamedTuple):
    """A function, a class or a file's top level, as it was when a call was seen."""

    path: str
    symbol: str
    """Its key within the file. Empty for the top level."""
    digest: str


class TracedFile:
    """One file as it is now."""

    def __init__(self, db: sqlite3.Connection, path: str, text: str) -> None:
        self._db = db
        self.path = path
        self.lines = text.split("\n")
        prefix = len(f"symbol:{path}#")
        kinds = RUNNABLE_KINDS | CLASS_KINDS
        self.symbols = {one.key[prefix:]: one for one in symbols_in(db, path) if one.symbol_kind in kinds}
        self._owners = [""] * (len(self.lines) + 1)
        for key, symbol in self.symbols.items():  # outer ones come first
            if symbol.symbol_kind in RUNNABLE_KINDS and symbol.name != ANONYMOUS:
                span = slice(symbol.start_line, symbol.end_line + 1)
                self._owners[span] = [key] * len(self._owners[span])
        self._bodies: dict[str, tuple[list[int], Anchor]] = {}

    @cached_property
    def sites(self) -> list[Site]:
        return sites_in(self._db, self.path)

    def owner(self, line: int) -> str:
        """The innermost named function on a line."""
        return self._owners[line]

    def encloser(self, line: int) -> int:
        """The id of the object that a call on a line starts from."""
        around = [one for one in self.symbols.values() if one.name_line <= line <= one.end_line]
        named = [one for one in around if one.name != ANONYMOUS or one.start_line < line]
        return named[-1].id if named else object_id(file_key(self.path))

    def anchor(self, key: str) -> Anchor:
        return self._body(key)[1]

    def holds(self, anchor: Anchor) -> bool:
        return (not anchor.symbol or anchor.symbol in self.symbols) and self.anchor(anchor.symbol) == anchor

    def offset(self, key: str, line: int) -> int:
        """Returns a line's index among the lines of its owner."""
        return bisect_left(self._body(key)[0], line)

    def line(self, key: str, offset: int) -> int | None:
        lines = self._body(key)[0]
        return lines[offset] if 0 <= offset < len(lines) else None

    def key_of(self, symbol: Symbol) -> str:
        return symbol.key[len(f"symbol:{self.path}#") :]

    def _body(self, key: str) -> tuple[list[int], Anchor]:
        """Returns the lines that belong to an owner, and its anchor.

        A function has all the lines that it spans. A class or a file has its lines without those of the functions in
        it.
        """
        if key not in self._bodies:
            symbol = self.symbols.get(key)
            first, last = (symbol.start_line, symbol.end_line) if symbol else (1, len(self.lines))
            numbers = [line for line in range(first, min(last, len(self.lines)) + 1) if self.lines[line - 1].strip()]
            if symbol is None or symbol.symbol_kind in CLASS_KINDS:
                own = self._owners[first] if symbol and first < len(self._owners) else ""
                numbers = [line for line in numbers if self._owners[line] == own]
            text = "\n".join(self.lines[line - 1].rstrip() for line in numbers)
            self._bodies[key] = numbers, Anchor(self.path, key, blake2b(text.encode(), digest_size=8).hexdigest())
        return self._bodies[key]


FileAt = Callable[[str], TracedFile | None]


def traced_files(db: sqlite3.Connection, text_of: Callable[[str], str | None]) -> FileAt:
    """Gives each code file of the graph by its path, and reads it once."""
    known = content_hashes(db)

    @cache
    def file_at(path: str) -> TracedFile | None:
        text = text_of(path) if path in known else None
        return None if text is None else TracedFile(db, path, text)

    return file_at
