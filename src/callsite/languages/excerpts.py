"""The code that a file holds among other things, as one text for the parser that knows where each part came from.

Blanking what is not code would not do: a notebook escapes its line ends, a doctest has prompts in its indentation, and
a template's tags have no room for the syntax that must stand between them.
"""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

EXAMPLE = "__example__"
"""The name of a function that an excerpt puts around an example. It becomes an anonymous test."""


class _Piece(NamedTuple):
    """A run of the code, and the span of the source that it stands for. Glue has an empty span."""

    code_start: int
    text: str
    start: int
    end: int


class Excerpt:
    """Pieces of a source, with the glue that makes them a program. Offsets count code points.

    An excerpt can be taken of another's text. It then maps its offsets through both, to those of the file.
    """

    def __init__(self, source: str | Excerpt) -> None:
        self._outer = source if isinstance(source, Excerpt) else None
        self.source: str = source.text if isinstance(source, Excerpt) else source
        self.length = 0
        self.unread: str | None = None
        """Why some of the file's code was left out, if an answer should say so."""
        self._pieces: list[_Piece] = []
        self._doubted: list[tuple[int, int]] = []

    # Making one

    def copy(self, start: int, end: int, decoded: str | None = None) -> None:
        """Adds a span of the source. If the span is an escape, `decoded` is what it means."""
        self._append(self.source[start:end] if decoded is None else decoded, start, end)

    def glue(self, text: str, at: int | None = None) -> None:
        """Adds code that the source does not have. It is placed `at` an offset, or else where the last piece ends."""
        if at is None:
            at = self._pieces[-1].end if self._pieces else 0
        self._append(text, at, at)

    def extend(self, part: Excerpt) -> None:
        """Adds another excerpt of the same source."""
        for piece in part._pieces:
            self._append(piece.text, piece.start, piece.end)
        self._doubted += part._doubted

    def doubt(self, start: int, end: int) -> None:
        """Marks a span whose words may name symbols although the code has no sites for them."""
        self._doubted.append((start, end))

    def _append(self, text: str, start: int, end: int) -> None:
        if text:
            self._pieces.append(_Piece(self.length, text, start, end))
            self.length += len(text)

    # Reading a finished one

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self._pieces])

    def file_offset(self, offset: int) -> int:
        """Returns where an offset of the code lies in the file. A negative one stands for no place, and is kept."""
        if offset < 0 or not self._pieces:
            return min(offset, 0)
        piece = self._piece_at(offset)
        found = min(piece.start + offset - piece.code_start, piece.end)
        return found if self._outer is None else self._outer.file_offset(found)

    def is_glue(self, offset: int) -> bool:
        piece = self._piece_at(offset)
        return piece.start == piece.end

    def code_offset(self, file_offset: int) -> int | None:
        """Returns where an offset of the file lies in the code, or None if it is not code."""
        offset = self._source_offset(file_offset)
        if offset is None:
            return None
        # Only the first piece can hold others, as a module holds its doctests. The inner one then counts.
        before = bisect_right(self._in_source_order, offset, key=attrgetter("start"))
        for piece in self._in_source_order[max(before - 1, 0) : before] + self._in_source_order[:1]:
            if piece.start <= offset < piece.end:
                return piece.code_start + min(offset - piece.start, len(piece.text) - 1)
        return None

    def is_doubted(self, file_offset: int) -> bool:
        offset = self._source_offset(file_offset)
        if offset is None:
            return False
        before = bisect_right(self._doubted_in_order, (offset, len(self.source) + 1))
        return before > 0 and offset < self._doubted_in_order[before - 1][1]

    def _source_offset(self, file_offset: int) -> int | None:
        return file_offset if self._outer is None else self._outer.code_offset(file_offset)

    def _piece_at(self, offset: int) -> _Piece:
        return self._pieces[bisect_right(self._pieces, offset, key=attrgetter("code_start")) - 1]

    @cached_property
    def _in_source_order(self) -> list[_Piece]:
        return sorted((piece for piece in self._pieces if piece.start < piece.end), key=attrgetter("start"))

    @cached_property
    def _doubted_in_order(self) -> list[tuple[int, int]]:
        return sorted(self._doubted)
