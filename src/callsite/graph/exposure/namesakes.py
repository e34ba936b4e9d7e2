"""What is named after a class: a file, or another class that a library pairs with it by name."""

from __future__ import annotations

import re
from functools import cached_property

from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.text_words import is_prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.reads import Reads

_LOCALISED = r"[A-Z]\w+_[a-z]{2}(_[A-Z]{2})?"
"""The name of a class's variant for one language or country."""


class Namesakes:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        node, conventions = symbol.node, symbol.conventions
        if not symbol.is_class or not conventions.resources_follow_classes:
            return
        for path in self._documents.get(symbol.name, ()):
            yield Exposure(Cause.CONVENTION, (path, 1, 1), f"gives its name to the file {path}", Pin.ALWAYS)
        partners = [symbol.name + suffix for suffix in conventions.partner_suffixes.split()]
        for partner in self._reads.objects_named(partners):
            if partner.path and partner.family == node.family:
                reason = f"is paired by its name with {partner.name}"
                yield Exposure(Cause.CONVENTION, place_of(partner), reason, Pin.ALWAYS, is_use=False)
        if symbol.name.endswith(tuple(conventions.partner_suffixes.split())) or re.fullmatch(_LOCALISED, symbol.name):
            yield Exposure(Cause.CONVENTION, place_of(node), "has a name by which a library pairs it", Pin.ALWAYS)

    @cached_property
    def _documents(self) -> dict[str, list[str]]:
        """The files that are neither code nor prose, by each dotted part of their names."""
        found: dict[str, list[str]] = {}
        for file in self._reads.files(""):
            if file.kind == "document" and not is_prose(file.path):
                for part in file.name.split("."):
                    found.setdefault(part, []).append(file.path)
        return found
