"""The attributes of C and C++: `[[nodiscard]]`, `__attribute__((constructor))` and `__declspec(dllexport)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from callsite.facts.files import Decorator
from callsite.languages.builder import Builder
from callsite.languages.c.outline import closing, read_parts
from callsite.languages.detached import Declarations

_OPENING = re.compile(rb"\[\[|__attribute(?:__)?\s*\(\s*\(|__declspec\s*\(")


class AttributeList(NamedTuple):
    start: int
    end: int
    attributes: list[Decorator]


def attribute_lists(bare: bytearray) -> Iterator[AttributeList]:
    """Read the lists in code that has no comments or strings, before its macros are taken out."""
    for found in _OPENING.finditer(bare):
        end = closing(bare, found[0][-1:], found.end(), len(bare))
        parts, _ = read_parts(bare, found.end(), end, b"")
        if parts and parts[0].text == b"using":  # `[[using gnu: hot]]`
            parts = parts[3:]
        names = [part for part in parts if part.is_word]
        attributes = [Decorator(name.text.decode(errors="replace"), name.start) for name in names]
        yield AttributeList(found.start(), end, attributes)


def mark_attributes(b: Builder, lists: list[AttributeList], code: bytes) -> None:
    if not lists:
        return
    declarations = Declarations(b, code)
    for written in lists:
        symbol = declarations.led_by(written.end) or declarations.closed_by(written.start)
        if symbol is not None:
            for attribute in written.attributes:
                b.add_decorator(symbol, attribute)
