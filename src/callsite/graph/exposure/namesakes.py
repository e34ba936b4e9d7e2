"""Conventions that namesakes show: a file or a class that is named after a class, and a name that plug-ins share."""

from __future__ import annotations

import re
from functools import cached_property

from callsite.graph.exposure.rows import Cause, Exposure, Pin, place_of
from callsite.graph.text_words import is_prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.reads import Node, Reads

MIN_PLUGINS = 3
_LOCALISED = r"[A-Z]\w+_[a-z]{2}(_[A-Z]{2})?"
"""The name of a class's variant for one language or country."""


class Namesakes:
    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._shared: dict[tuple[str, str], bool] = {}
        self._names_read: set[str] = set()
        self._in_folder: dict[tuple[str, str], list[Node]] = {}

    def read(self, names: set[str]) -> None:
        """Reads in one go the project's objects that have these names."""
        if missing := names - self._names_read:
            for node in self._reads.objects_named(missing):
                if node.path:
                    self._in_folder.setdefault((node.folder, node.name), []).append(node)
            self._names_read |= missing

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        if symbol.is_class and symbol.conventions.resources_follow_classes:
            yield from self._of_class(symbol)
        if symbol.is_class:
            yield from self._visitors(symbol)
        if symbol.is_top_level and symbol.conventions.runs_on_import and self._is_shared_by_plugins(symbol):
            reason = "has a name that the modules beside its own share, and none of them is imported"
            yield Exposure(Cause.CONVENTION, place_of(symbol.node), reason, Pin.IF_UNNAMED)

    def _visitors(self, symbol: Symbol) -> Iterator[Exposure]:
        """A library's visitor finds its subclass's method for a class by that class's name."""
        names = [prefix + symbol.name for prefix in symbol.conventions.visitor_prefixes.split()]
        for method in self._reads.objects_named(names):
            if method.symbol_kind == "method" and method.family == symbol.node.family:
                reason = f"may give its name to {method.qualified_name}"
                yield Exposure(Cause.CONVENTION, place_of(method), reason, Pin.ALWAYS, is_use=False)

    def _is_shared_by_plugins(self, symbol: Symbol) -> bool:
        """Whether a folder has the look of one whose files a framework loads, as migrations and pages have."""
        node, reads = symbol.node, self._reads
        key = node.folder, node.name
        if key not in self._shared:
            self.read({node.name})
            beside = self._in_folder.get(key, [])
            files = {one.parent or 0 for one in beside if one.qualified_name == node.name and not one.is_test}
            is_common = len(files) >= MIN_PLUGINS
            self._shared[key] = is_common and not reads.relations_to([*files, *(one.id for one in beside)], ["imports"])
        return self._shared[key] and symbol.is_offered and not symbol.is_private

    def _of_class(self, symbol: Symbol) -> Iterator[Exposure]:
        node, conventions = symbol.node, symbol.conventions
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
