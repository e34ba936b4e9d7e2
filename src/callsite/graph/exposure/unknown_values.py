"""The lookups and loads, in one family of languages, whose object is not known."""

from __future__ import annotations

from callsite.graph.exposure import patterns
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.schema.vocabulary import HOLE, Way

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.reads import Edge

LOOKUPS = (Way.LOOKED_UP, Way.CALLED_BY_NAME)
MAX_PLACES = 3
"""Of many places with one pattern, this many are given for a symbol that they only may reach."""


class UnknownValues:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self.blind_paths: set[str] = set()
        """The files with a lookup of which neither the object nor the name is known."""
        self._searching_paths: set[str] = set()
        self._specific: dict[str, list[Edge]] = {}
        self._blind: dict[tuple[str, str | None], list[Edge]] = {}
        self._loads: dict[tuple[str, str], Edge] = {}
        for edge in edges:
            self._add(edge, edge.detail or "")

    def _add(self, edge: Edge, pattern: str) -> None:
        if edge.way == Way.LOADED:
            self._loads.setdefault((edge.path, pattern), edge)
        elif edge.way == Way.ENUMERATED:
            self._searching_paths.add(edge.path)
        elif edge.way in (*LOOKUPS, Way.FORWARDED) and patterns.is_specific(pattern):
            self._specific.setdefault(patterns.fixed_start(pattern), []).append(edge)
        elif edge.way in LOOKUPS:
            self._blind.setdefault((pattern, edge.way), []).append(edge)
            self.blind_paths.add(edge.path)
            self._searching_paths.add(edge.path)

    @property
    def loads_modules(self) -> bool:
        return bool(self._loads)

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        name = symbol.name
        for length in range(len(name) + 1):
            fitting = (edge for edge in self._specific.get(name[:length], ()) if patterns.fits(edge.detail or "", name))
            yield from map(looked_up, fitting)
        if symbol.is_private:
            return
        if symbol.is_member:
            yield from self._of_member(symbol)
        elif symbol.is_top_level and symbol.is_offered:
            yield from filter(None, (self._loaded(symbol, edge) for edge in self._loads.values()))

    def _of_member(self, symbol: Symbol) -> Iterator[Exposure]:
        """A method is looked up in order to be called, and a property in order to be read."""
        is_read = symbol.node.symbol_kind == "property" and not symbol.conventions.looks_up_by_subscript
        for (pattern, way), edges in self._blind.items():
            if (is_read or way == Way.CALLED_BY_NAME) and patterns.fits(pattern, symbol.name):
                for edge in edges[:MAX_PLACES]:
                    reason = f"may be what is looked up, on an unknown object, {at(edge.site)}"
                    yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.IF_UNNAMED, needs_owner=True)

    def _loaded(self, symbol: Symbol, edge: Edge) -> Exposure | None:
        """A load by a name of which nothing is known counts only if its file goes on to search some value."""
        pattern, node, conventions = edge.detail or "", symbol.node, symbol.conventions
        is_searched = edge.path in self._searching_paths
        names_its_file = symbol.is_class and node.path.endswith(f"{node.name}{conventions.class_names_file}")
        reason = f"is in a module that may be loaded by a computed name {at(edge.site)}"
        if pattern.strip(f"{HOLE}./"):
            pin = Pin.ALWAYS if is_searched or names_its_file else Pin.IF_UNNAMED
            is_loaded = patterns.loads(pattern, edge.path, node.path)
            return Exposure(Cause.REFLECTION, edge.site, reason, pin) if is_loaded else None
        if names_its_file and conventions.class_loader_manifest:
            reason = f"may be found by the name of its file, through the loader {at(edge.site)}"
            return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)
        return Exposure(Cause.REFLECTION, edge.site, reason, Pin.IF_UNNAMED) if is_searched else None


def looked_up(edge: Edge) -> Exposure:
    """Returns the exposure of a symbol that a lookup's name fits."""
    pattern = edge.detail or ""
    if HOLE not in pattern:
        reason = f"is looked up by its name {at(edge.site)}"
    elif patterns.is_specific(pattern):
        reason = f'fits the built name "{patterns.shown(pattern)}" {at(edge.site)}'
    else:
        reason = f"may be looked up by a computed name {at(edge.site)}"
    return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS)
