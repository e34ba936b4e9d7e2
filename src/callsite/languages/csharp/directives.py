"""Conditional compilation. We know no build's symbols, so every branch counts, as far as they can stand together."""

from __future__ import annotations

import re
from itertools import pairwise

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b[^\n]*", re.MULTILINE)
_NOT_CODE = re.compile(rb"//[^\n]*|^[ \t]*#[^\n]*|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])'", re.MULTILINE)
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def with_every_branch(source: bytes) -> tuple[bytes, int | None]:
    """The source without its directives, at the same offsets, and the line of the first branch that had to go.

    Branches that each start or end a construct in their own way, such as two headers of one class, cannot both stay.
    """
    kept, dropped = bytearray(source), None
    groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVE.finditer(source):
        kept[directive.start() : directive.end()] = directive[0].translate(_BLANK)
        if directive[1] == b"if":
            groups.append([])
        if groups:
            groups[-1].append(directive)
        if directive[1] == b"endif" and groups and len(marks := groups.pop()) > 2:
            branches = [bytes(kept[start.end() : end.start()]) for start, end in pairwise(marks)]
            codes = [_NOT_CODE.sub(b"", branch).strip() for branch in branches]
            if sum(map(bool, codes)) > 1 and not all(map(_stands_alone, codes)):
                start, end = marks[1].start(), marks[-1].start()
                kept[start:end] = kept[start:end].translate(_BLANK)
                dropped = dropped or source.count(b"\n", 0, start) + 1
    return bytes(kept), dropped


def is_conditional(source: bytes, offset: int) -> bool:
    """Whether the code at an offset lies between an `#if` and its `#endif`."""
    words = _DIRECTIVE.findall(source, 0, offset)
    return words.count(b"if") > words.count(b"endif")


def _stands_alone(code: bytes) -> bool:
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return not code or (is_balanced and code.endswith((b";", b"}", b"]")) and not code.startswith((b"{", b"=", b".")))
