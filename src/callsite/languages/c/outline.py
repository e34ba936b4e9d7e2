"""Splits a file's code into declarations and their parts, by brackets alone, before the grammar sees it."""

from __future__ import annotations

import re
from typing import NamedTuple

_TOKEN = re.compile(rb'[A-Za-z_$\x80-\xff][\w$\x80-\xff]*|::|->|"\s*"|\d[\w.]*|\S')
_OPERATOR = re.compile(rb"\s*(?:\(\s*\)|[^(;{}]*)")
_BRACKETS = {b"(": re.compile(rb"[()]"), b"[": re.compile(rb"[][]"), b"{": re.compile(rb"[{}]")}
_ANGLES = re.compile(rb"->|[<>(;{}]")
MACRO_LIKE = re.compile(rb"[A-Z][A-Z0-9_]+|_[A-Z_]\w*|[A-Za-z]+_[A-Z][A-Z0-9_]+")
TYPEOF = re.compile(rb"\b(?:__)?typeof(?:_unqual)?(?:__)?\s*\(")

TAGS = frozenset(b"class struct union enum".split())
PRIMITIVES = frozenset(b"void char short int long float double signed unsigned bool _Bool auto".split())
TYPE_OPERATORS = frozenset(b"decltype typeof __typeof__ __typeof".split())
KEYWORDS = TAGS | PRIMITIVES | TYPE_OPERATORS | frozenset(
    b"const volatile restrict static extern inline register typedef virtual explicit friend mutable constexpr consteval"
    b" constinit thread_local typename template namespace using override final noexcept throw try requires alignas"
    b" static_assert concept".split()
)  # fmt: skip


class Part(NamedTuple):
    """A word with its qualifiers and template arguments, a whole group in brackets, or a sign."""

    text: bytes
    """The word or the sign, or the opening bracket of a group."""
    start: int
    end: int

    @property
    def is_word(self) -> bool:
        first = self.text[:1]
        return first.isalpha() or first in b"_$~" or first >= b"\x80" or self.text.startswith(b"::")

    @property
    def is_name(self) -> bool:
        return self.is_word and self.text not in KEYWORDS

    @property
    def is_macro_like(self) -> bool:
        return is_macro_like(self.text) and self.text not in KEYWORDS


def is_macro_like(word: bytes) -> bool:
    return MACRO_LIKE.fullmatch(word) is not None


def closing(code: bytearray, opening: bytes, position: int, limit: int) -> int:
    """The offset after the bracket that closes the one before `position`."""
    depth = 1
    for found in _BRACKETS[opening].finditer(code, position, limit):
        depth += 1 if found[0] == opening else -1
        if not depth:
            return found.end()
    return limit if opening == b"{" else position


def _closing_angle(code: bytearray, position: int, limit: int) -> int | None:
    depth = 1
    while depth and (found := _ANGLES.search(code, position, limit)) and found[0] not in (b";", b"{", b"}"):
        position = closing(code, b"(", found.end(), limit) if found[0] == b"(" else found.end()
        depth += (found[0] == b"<") - (found[0] == b">")
    return None if depth else position


def read_parts(code: bytearray, position: int, limit: int, stops: bytes) -> tuple[list[Part], Part]:
    """The parts up to the first of the signs in `stops`, and that sign. Its text is empty at the `limit`."""
    parts: list[Part] = []
    while found := _TOKEN.search(code, position, limit):
        text, start, position = bytes(found[0]), found.start(), found.end()
        last = parts[-1] if parts else None
        if len(text) == 1 and text in stops:
            return parts, Part(text, start, position)
        if text in _BRACKETS:
            position = closing(code, text, position, limit)
            if code.startswith(b"[[", start):
                continue
        elif text == b"operator" and (symbol := _OPERATOR.match(code, position, limit)):
            position = symbol.end()
        elif text == b"<" and last and last.is_word and (end := _closing_angle(code, position, limit)):
            position, parts[-1] = end, last._replace(end=end)
            continue
        if last and (last.text.endswith((b"::", b"~")) or (text == b"::" and last.is_name and last.end == start)):
            parts[-1] = Part(last.text + text, last.start, position)
        else:
            parts.append(Part(text, start, position))
    return parts, Part(b"", limit, limit)
