"""Every place where the project's files spell a word, whatever the graph makes of it."""

from __future__ import annotations

import re
import sqlite3
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from callsite.languages.catalogue import conventions_of, embedded_language, family_of
from callsite.languages.tokens import Role, Token, classify
from callsite.models.lowering import is_template_of
from callsite.workspace.text import BINARY, LINK, Unreadable, may_hold_any, read_source

Place = tuple[str, int, int]
"""Path, line and column."""


class Doubt(NamedTuple):
    """A reason to think that a rename misses something, or changes too much."""

    path: str
    line: int
    column: int
    reason: str


class Word(NamedTuple):
    file: File
    offset: int
    token: Token

    @property
    def place(self) -> Place:
        return self.file.place(self.offset)

    @property
    def role(self) -> Role:
        return self.token.role

    @property
    def is_in_function(self) -> bool:
        return self.token[1:] != (0, len(self.file.text))

    def doubt(self, reason: str) -> Doubt:
        return Doubt(*self.place, reason)


class File:
    def __init__(self, root: str, path: str, language: str | None, unread: str | None, is_skipped: bool) -> None:
        self._root = root
        self.path = path
        self.language = language
        self.code_language = language or embedded_language(path)
        """That of its code, also if it is a document that may have some."""
        self.family = self.code_language and family_of(self.code_language)
        self.conventions = conventions_of(self.code_language)
        self.unread = unread
        self.is_skipped = is_skipped
        self._words: dict[str, list[Word]] = {}

    @cached_property
    def text(self) -> str:
        """The file's text, which is empty if it cannot be read."""
        try:
            return read_source(self._root, self.path).text
        except Unreadable:
            return ""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return self.path, line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int = 1) -> int:
        return self._line_starts[line - 1] + column - 1 if line <= len(self._line_starts) else len(self.text)

    def line_around(self, offset: int) -> tuple[str, str]:
        """Returns the text of a line before an offset, and from it on."""
        line = self.place(offset)[1]
        return self.text[self.offset(line) : offset], self.text[offset : self.offset(line + 1)].rstrip("\n")

    def offsets(self, word: str, flags: int = 0) -> list[int]:
        if not flags and word not in self.text:
            return []
        pattern = self.conventions.word_start + re.escape(word) + self.conventions.word_end
        return [found.start() for found in re.finditer(pattern, self.text, flags)]

    def words(self, word: str) -> list[Word]:
        """Of a document, it returns only those in its code."""
        if word not in self._words:
            offsets = self.offsets(word)
            found = (Word(self, *pair) for pair in zip(offsets, self.tokens(offsets, len(word)), strict=True))
            self._words[word] = [each for each in found if self.language or each.role != Role.COMMENT]
        return self._words[word]

    def tokens(self, offsets: list[int], length: int) -> list[Token]:
        # A file that was skipped may be one that crashes the parser.
        return classify("" if self.is_skipped else self.path, self.text, offsets, length)

    def may_hold(self, word: str) -> bool:
        """Whether the file may have the word, even if it is too large to read or cannot be opened."""
        if self.text or not self.is_skipped:
            return bool(self.offsets(word))
        if self.unread == LINK or (self.unread == BINARY and self.language is None):
            return False
        return may_hold_any(self._root, self.path, [word])


class Files:
    """The files that count, each read once."""

    def __init__(self, db: sqlite3.Connection, root: str) -> None:
        rows = db.execute("SELECT path, language, unread, is_skipped FROM files ORDER BY path")
        self._files = {row[0]: File(root, *row) for row in rows}

    def __getitem__(self, path: str) -> File:
        return self._files[path]

    def __iter__(self) -> Iterator[File]:
        return iter(self._files.values())

    def templates_of(self, family: str | None) -> list[File]:
        """Returns the templates that can name a family's symbols, whatever the language of their scripts."""
        documents = (file for file in self if file.language is None and not file.is_skipped)
        return [file for file in documents if is_template_of(family, file.path, file.text)] if family else []

    def of_family(self, family: str | None) -> list[File]:
        """Returns a family's files whose sites are in the graph."""
        return [file for file in self if file.family == family and not file.is_skipped]
