"""Changing a file's text so that every other byte stays as it was saved: its encoding, its mark and its line ends."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from callsite.workspace.text import SourceText

_CODEC_AFTER_MARK = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
}


class CannotHold(Exception):
    """The new text has a character that the file's encoding lacks, or may lack."""


class NoRoundTrip(Exception):
    """The file's bytes do not follow from its text, so a change could not be kept to its place."""


class _Replacement(NamedTuple):
    """A span and its new text. The offsets are in the text with the file's own line ends."""

    start: int
    end: int
    new: str


def with_edits(source: SourceText, edits: Iterable[tuple[int, int, int, str]]) -> bytes:
    """The file's bytes after edits within lines: each is a line, a column, a length and the text to put there."""
    line_starts = [0, *accumulate(map(len, re.split(r"(?<=\n)|(?<=\r)(?!\n)", source.original)))]
    replacements = []
    for line, column, length, new in sorted(edits):
        start = line_starts[line - 1] + column - 1
        replacements.append(_Replacement(start, start + length, new))
    return _spliced(source, replacements)


def with_text(source: SourceText, text: str) -> bytes:
    """The file's bytes once it says `text`, which has `\\n` line ends. New lines end as the file's first does."""
    same_start = _common_length(source.text, text)
    same_end = _common_length(source.text[same_start:][::-1], text[same_start:][::-1])
    new = text[same_start : len(text) - same_end].replace("\n", _first_line_end(source))
    start, end = _original_offset(source, same_start), _original_offset(source, len(source.text) - same_end)
    return _spliced(source, [_Replacement(start, end, new)])


def _common_length(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


def _first_line_end(source: SourceText) -> str:
    found = re.search(r"\r\n?|\n", source.original)
    return found[0] if found else "\n"


def _original_offset(source: SourceText, offset: int) -> int:
    for pair in re.finditer("\r\n", source.original):
        if pair.start() >= offset:
            break
        offset += 1
    return offset


def _spliced(source: SourceText, replacements: Sequence[_Replacement]) -> bytes:
    """Applies replacements to the bytes.

    Old bytes are copied and never encoded again, since a code page may have two spellings for one character.
    """
    if source.is_guessed and not all(replacement.new.isascii() for replacement in replacements):
        raise CannotHold
    codec = _CODEC_AFTER_MARK.get(source.mark, source.encoding)
    content = source.data[len(source.mark) :]
    pieces, expected = [], []
    offset = byte_offset = 0
    for start, end, new in replacements:
        kept = source.original[offset:start]
        kept_end = byte_offset + len(kept.encode(codec, "replace"))
        try:
            pieces += [content[byte_offset:kept_end], new.encode(codec)]
        except UnicodeEncodeError:
            raise CannotHold from None
        expected += [kept, new]
        offset, byte_offset = end, kept_end + len(source.original[start:end].encode(codec, "replace"))
    result = b"".join(pieces) + content[byte_offset:]
    if result.decode(codec, "replace") != "".join(expected) + source.original[offset:]:
        raise NoRoundTrip
    return source.mark + result
