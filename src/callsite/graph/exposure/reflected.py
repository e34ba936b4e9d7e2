"""What the `exposes` relations say of a symbol: those to it, to what holds it, and to values that are not known."""

from __future__ import annotations

from functools import cached_property

from callsite.graph.exposure import patterns
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.graph.nodes import DATA_KINDS
from callsite.schema.vocabulary import COMPUTED, Way

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from callsite.graph.exposure.public import Audience
    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.reads import Edge, Reads

EXPOSES = ("exposes",)
LOOKUPS = (Way.LOOKED_UP, Way.CALLED_BY_NAME)
_HANDED = (Way.HANDED_OVER, Way.CLASS_HANDED_OVER)


class Reflected:
    def __init__(self, reads: Reads, audience: Audience) -> None:
        self._reads, self._audience = reads, audience
        self._rows: dict[int, list[Edge]] = {}

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        if symbol.node.is_constructor:
            return
        yield from self._of_itself(symbol)
        places = set()
        for edge in self._to_holders(symbol):
            if found := _through_holder(symbol, edge):
                places.add(found.place)
                yield found
        if not symbol.is_local:
            yield from (found for found in self._of_unknown_values(symbol) if found.place not in places)

    def blind_lookups(self, symbol: Symbol) -> list[Edge]:
        """Returns the lookups of which neither the object nor the name is known."""
        found = self._blind.get(symbol.node.family, ())
        return [edge for edge in found if edge.way in LOOKUPS and not patterns.is_specific(edge.detail or "")]

    def has_rows(self, symbol: Symbol) -> bool:
        """Whether anything exposes a top-level symbol or a module that has it, or loads modules by computed names."""
        is_loaded = any(edge.way == Way.LOADED for edge in self._blind.get(symbol.node.family, ()))
        return is_loaded or bool(self.rows_to([symbol.node.id, *self._audience.modules_with(symbol.node)]))

    def rows_to(self, ids: Iterable[int]) -> list[Edge]:
        wanted = list(ids)
        if missing := {id for id in wanted if id not in self._rows}:
            self._rows.update((id, []) for id in missing)
            for edge in sorted(self._reads.relations_to(missing, EXPOSES), key=lambda edge: edge.site):
                self._rows[edge.target].append(edge)
        return [edge for id in wanted for edge in self._rows[id]]

    @cached_property
    def _blind(self) -> dict[str | None, list[Edge]]:
        found: dict[str | None, list[Edge]] = {}
        for edge in self.rows_to(node.id for node in self._reads.objects_named(["."]) if node.kind == "root"):
            source = self._reads.object(edge.source)
            found.setdefault(source.family if source else None, []).append(edge)
        return found

    def _of_itself(self, symbol: Symbol) -> Iterator[Exposure]:
        node = symbol.node
        above = symbol.dispatch.classes.above([node.id]) if symbol.is_class else []
        for edge in self.rows_to([node.id, *above]):
            is_own = edge.target == node.id
            if edge.way == Way.NAME_READ and (is_own or edge.resolution != "exact"):
                reason = f"has its name read {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)
            elif edge.way == Way.SUBCLASSES_LISTED and not is_own:
                reason = f"is among the subclasses that are listed {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.IF_UNNAMED)
        if symbol.is_class and symbol.name == node.name:
            yield from self._as_part_of_a_name(symbol)

    def _as_part_of_a_name(self, symbol: Symbol) -> Iterator[Exposure]:
        """A visitor finds `visit_Number` by the name of the class `Number`, wherever the instance comes from."""
        for pattern, edge in self._built_lookups.items():
            for partner in self._reads.objects_named(patterns.filled(pattern, symbol.name)):
                if partner.family == symbol.node.family and partner.path and partner != symbol.node:
                    reason = f"may give its name to the lookup of {partner.qualified_name} {at(edge.site)}"
                    yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)

    @cached_property
    def _built_lookups(self) -> dict[str, Edge]:
        """The first lookup of each pattern."""
        edges = sorted(self._reads.relations_named([COMPUTED], EXPOSES), key=lambda edge: edge.site, reverse=True)
        return {edge.detail: edge for edge in edges if edge.detail and patterns.is_specific(edge.detail)}

    def _to_holders(self, symbol: Symbol) -> list[Edge]:
        """A value of a base's type may be an instance of the symbol's class, but a base that is named is not."""
        node = symbol.node
        if symbol.owner is not None:
            others = symbol.dispatch.classes.kin([symbol.owner.id]).difference(symbol.line)
            inexact = [edge for edge in self.rows_to(sorted(others)) if edge.resolution != "exact"]
            return [*self.rows_to(symbol.line), *inexact]
        if symbol.is_member:
            return self.rows_to([node.id])  # an object literal is no symbol, so its members are the targets
        if symbol.parent is None or symbol.is_local:
            return []
        if not symbol.is_top_level:
            return self.rows_to([symbol.parent.id])
        rows = self.rows_to(self._audience.modules_with(node))
        return [edge for edge in rows if symbol.is_offered or edge.path == node.path]

    def _of_unknown_values(self, symbol: Symbol) -> Iterator[Exposure]:
        blind = self._blind.get(symbol.node.family, [])
        for edge in blind:
            pattern = edge.detail or ""
            if edge.way == Way.LOADED:
                if symbol.is_top_level and not symbol.is_private and (found := _loaded(symbol, edge, blind)):
                    yield found
            elif edge.way not in LOOKUPS or not patterns.fits(pattern, symbol.name):
                continue
            elif patterns.is_specific(pattern):
                yield _looked_up(edge)
            elif symbol.is_member and not symbol.is_private and _suits(symbol, edge):
                reason = f"may be what is looked up, on an unknown object, {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.IF_UNNAMED, needs_owner=True)


def _suits(symbol: Symbol, lookup: Edge) -> bool:
    """A method is looked up in order to be called, and a property in order to be read."""
    if symbol.node.symbol_kind == "property":
        return not symbol.conventions.looks_up_by_subscript
    return lookup.way == Way.CALLED_BY_NAME


def _looked_up(edge: Edge) -> Exposure:
    pattern = edge.detail or ""
    if patterns.HOLE not in pattern:
        reason = f"is looked up by its name {at(edge.site)}"
    elif patterns.is_specific(pattern):
        reason = f'fits the built name "{patterns.shown(pattern)}" {at(edge.site)}'
    else:
        reason = f"may be looked up by a computed name {at(edge.site)}"
    return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS)


def _loaded(symbol: Symbol, edge: Edge, blind: list[Edge]) -> Exposure | None:
    """A module that is loaded by a name of which nothing is known counts only if its file goes on to search one."""
    pattern, node = edge.detail or "", symbol.node
    if not symbol.is_offered:
        return None
    searches = (other for other in blind if other.path == edge.path and other.way in (*LOOKUPS, Way.ENUMERATED))
    is_searched = any(other.way == Way.ENUMERATED or not patterns.is_specific(other.detail or "") for other in searches)
    if not pattern.strip(f"{patterns.HOLE}./"):
        if symbol.conventions.class_loader_manifest and node.path.endswith(
            node.name + str(symbol.conventions.class_names_file)
        ):
            reason = f"may be found by the name of its file, through the loader {at(edge.site)}"
            return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)
        pin, is_reached = Pin.IF_UNNAMED, is_searched
    else:
        is_named_for_it = bool(symbol.conventions.class_names_file) and symbol.is_class
        pin = Pin.ALWAYS if is_searched or is_named_for_it else Pin.IF_UNNAMED
        is_reached = patterns.loads(pattern, edge.path, node.path)
    reason = f"is in a module that may be loaded by a computed name {at(edge.site)}"
    return Exposure(Cause.REFLECTION, edge.site, reason, pin) if is_reached else None


def _through_holder(symbol: Symbol, edge: Edge) -> Exposure | None:
    if edge.way in LOOKUPS:
        return _looked_up(edge) if patterns.fits(edge.detail or "", symbol.name) else None
    if edge.way == Way.ASSIGNED_BY_NAME:
        return _assigned(symbol, edge)
    is_data = symbol.node.symbol_kind == "field" or (symbol.is_accessor and symbol.node.symbol_kind == "property")
    if edge.way == Way.ENUMERATED or (edge.way == Way.SERIALISED and is_data):
        return Exposure(
            Cause.REFLECTION, edge.site, f"is among the members that are listed {at(edge.site)}", Pin.ALWAYS
        )
    if edge.way == Way.ESCAPES and not symbol.is_private:
        reason = f"is in a module that is used as a value {at(edge.site)}"
        return Exposure(Cause.ESCAPE, edge.site, reason, Pin.IF_UNNAMED)
    return _handed_over(symbol, edge) if edge.way in _HANDED else None


def _assigned(symbol: Symbol, edge: Edge) -> Exposure | None:
    """Any name may be that of data. A function is replaced only on purpose, by a name that is built to fit it."""
    pattern, kind = edge.detail or "", symbol.node.symbol_kind
    if not patterns.fits(pattern, symbol.name) or not (kind in DATA_KINDS or patterns.is_specific(pattern)):
        return None
    reason = f"may be assigned by a computed name {at(edge.site)}"
    return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=kind == "property")


def _handed_over(symbol: Symbol, edge: Edge) -> Exposure | None:
    """A library that we know uses only its protocols. Any other may use whatever its language lets it."""
    conventions, taker = symbol.conventions, edge.detail
    reason = f"belongs to something that is handed to {taker or 'unknown code'} {at(edge.site)}"
    if symbol.is_member and conventions.is_protocol_method(symbol.name):
        return Exposure(Cause.ESCAPE, edge.site, reason, Pin.ALWAYS)
    is_in_reach = conventions.libraries_use_any_member or edge.way == Way.CLASS_HANDED_OVER or symbol.is_accessor
    if symbol.is_private or not is_in_reach or (taker and conventions.is_plain_library(taker)):
        return None
    return Exposure(Cause.ESCAPE, edge.site, reason, Pin.ALWAYS if taker else Pin.IF_UNNAMED)
