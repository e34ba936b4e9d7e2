"""The definitions that give way, at link time, to another of their name."""

from __future__ import annotations

import re

from callsite.languages.c.attributes import AttributeList
from callsite.languages.c.lowering import Lowering
from callsite.languages.c.preprocessor import Directive, Removed
from callsite.languages.detached import Declarations

_WEAK = re.compile(r"(?:\w*_)?(?:weak|selectany)(?:_\w*)?", re.IGNORECASE)
_PRAGMA = re.compile(rb"weak\s+(\w+)")


def mark_weak(b: Lowering, lists: list[AttributeList], macros: list[Removed], directives: list[Directive]) -> None:
    """A symbol is made weak by an attribute, by a macro that is named for one, or by a pragma."""
    spans = [(each.start, each.end) for each in lists if any(_WEAK.fullmatch(one.written) for one in each.attributes)]
    spans += [(each.start, each.start + len(each.code)) for each in macros if _is_named_weak(each)]
    names = {
        found[1].decode() for each in directives if each.keyword == "pragma" and (found := _PRAGMA.match(each.rest))
    }
    if spans:
        declarations = Declarations(b, b.bare)
        marked = (declarations.led_by(end) or declarations.closed_by(start) for start, end in spans)
        names.update(symbol.name for symbol in marked if symbol is not None)
    for definition in b.definitions if names else ():
        definition.is_weak = definition.name in names


def _is_named_weak(macro: Removed) -> bool:
    return _WEAK.fullmatch(macro.code.partition(b"(")[0].strip().decode(errors="replace")) is not None
