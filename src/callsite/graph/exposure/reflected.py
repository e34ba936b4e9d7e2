"""What the `exposes` relations say of a symbol: those to it, to what holds it, and to values that are not known."""

from __future__ import annotations

import re
from functools import cached_property

from callsite.graph.exposure import patterns
from callsite.graph.exposure.rows import Cause, Exposure, Pin, at
from callsite.graph.exposure.unknown_values import LOOKUPS, UnknownValues, looked_up
from callsite.graph.nodes import DATA_KINDS, USE_RELATIONS
from callsite.models.catalogue import is_declared, is_plain_taker
from callsite.schema.vocabulary import COMPUTED, HOLE, Way

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from callsite.graph.exposure.public import Audience
    from callsite.graph.exposure.symbol import Symbol
    from callsite.graph.reads import Edge, Reads

EXPOSES = ("exposes",)
_HANDED = (Way.HANDED_OVER, Way.CLASS_HANDED_OVER)


class Reflected:
    def __init__(self, reads: Reads, audience: Audience) -> None:
        self._reads, self._audience = reads, audience
        self._rows: dict[int, list[Edge]] = {}

    def exposures(self, symbol: Symbol) -> Iterator[Exposure]:
        if symbol.node.is_constructor:
            return
        yield from self._of_itself(symbol)
        yield from filter(None, (_matched(symbol, edge) for edge in self._name_patterns))
        places = set()
        for edge in self._to_holders(symbol):
            if found := _through_holder(symbol, edge):
                places.add(found.place)
                yield found
        if not symbol.is_local:
            yield from (
                found for found in self.on_unknown_values(symbol).exposures(symbol) if found.place not in places
            )

    def on_unknown_values(self, symbol: Symbol) -> UnknownValues:
        return self._by_family.get(symbol.node.family) or UnknownValues(())

    def has_rows(self, symbol: Symbol) -> bool:
        """Whether anything exposes a top-level symbol or a module that has it, or loads modules by computed names."""
        is_loaded = self.on_unknown_values(symbol).loads_modules
        return is_loaded or bool(self.rows_to([symbol.node.id, *self._audience.modules_with(symbol.node)]))

    def rows_to(self, ids: Iterable[int]) -> list[Edge]:
        wanted = list(ids)
        if missing := {id for id in wanted if id not in self._rows}:
            self._rows.update((id, []) for id in missing)
            for edge in sorted(self._reads.relations_to(missing, EXPOSES), key=lambda edge: edge.site):
                self._rows[edge.target].append(edge)
        return [edge for id in wanted for edge in self._rows[id]]

    @cached_property
    def _rows_to_root(self) -> list[Edge]:
        return self.rows_to(node.id for node in self._reads.objects_named(["."]) if node.kind == "root")

    @cached_property
    def _name_patterns(self) -> list[Edge]:
        return [edge for edge in self._rows_to_root if edge.way == Way.NAME_MATCHED]

    @cached_property
    def _by_family(self) -> dict[str | None, UnknownValues]:
        found: dict[str | None, list[Edge]] = {}
        edges = self._rows_to_root
        sources = self._reads.objects({edge.source for edge in edges})
        for edge in edges:
            source = sources.get(edge.source)
            found.setdefault(source.family if source else None, []).append(edge)
        return {family: UnknownValues(edges) for family, edges in found.items()}

    def _of_itself(self, symbol: Symbol) -> Iterator[Exposure]:
        node = symbol.node
        above = symbol.dispatch.classes.above([node.id]) if symbol.is_class else []
        for edge in self.rows_to([node.id, *above]):
            is_own = edge.target == node.id
            if edge.way == Way.NAME_READ and (is_own or edge.resolution != "exact"):
                reason = edge.detail or f"has its name read {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)
            elif edge.way == Way.HANDED_OVER and is_own and _is_printed_by_name(symbol, edge.detail or ""):
                reason = f"has its name in the text that is printed {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)
            elif edge.way in (Way.FOUND_BY_NAME, Way.REGISTERED) and is_own:
                pin = Pin.ALWAYS if edge.way == Way.FOUND_BY_NAME else Pin.NEVER
                yield Exposure(
                    Cause.CONVENTION, edge.site, edge.detail or "", pin, needs_owner=symbol.owner is not None
                )
            elif edge.way == Way.KNOWN_AS and is_own and edge.detail:
                yield from _in_templates_as(symbol, edge.detail)
            elif edge.way == Way.ALIASED and is_own:
                reason, is_use = f'is what code gets by asking for "{edge.detail}"', self._is_asked_for(symbol, edge)
                yield Exposure(Cause.CONVENTION, edge.site, reason, Pin.ALWAYS, is_use=is_use, needs_owner=True)
            elif edge.way == Way.SUBCLASSES_LISTED and not is_own:
                reason = f"is among the subclasses that are listed {at(edge.site)}"
                yield Exposure(Cause.REFLECTION, edge.site, reason, Pin.IF_UNNAMED)
        if symbol.is_class and symbol.name == node.name:
            yield from self._as_part_of_a_name(symbol)

    def _is_asked_for(self, symbol: Symbol, aliased: Edge) -> bool:
        """Whether a string, a computed name or a site that is not bound inside the project may be the alias."""
        alias, reads = aliased.detail or "", self._reads
        if reads.open_named([alias]) or reads.strings([alias]):
            return True
        targets = reads.objects(edge.target for edge in reads.relations_named([alias], USE_RELATIONS))
        lookups = [edge for edge in (*self._to_holders(symbol), *self._rows_to_root) if edge.way in LOOKUPS]
        is_looked_up = any(patterns.fits(edge.detail or "", alias) for edge in lookups)
        return is_looked_up or any(target.is_outside for target in targets.values())

    def _as_part_of_a_name(self, symbol: Symbol) -> Iterator[Exposure]:
        """A visitor finds `visit_Number` by the name of the class `Number`, wherever the instance comes from."""
        lookups = self._built_lookups.items()
        by_name = {name: edge for pattern, edge in lookups for name in patterns.filled(pattern, symbol.name)}
        for partner in self._reads.objects_named(by_name):
            if partner.family == symbol.node.family and partner.path and partner != symbol.node:
                edge = by_name[partner.name]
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


def _matched(symbol: Symbol, edge: Edge) -> Exposure | None:
    """A pattern for a class also selects the methods that the class inherits or passes on."""
    of_class, _, of_method = (edge.detail or "").partition(".")
    own_pattern = of_class if symbol.is_class else of_method
    if own_pattern == HOLE or not patterns.fits(own_pattern, symbol.name):
        return None
    if all(source.family != symbol.node.family for source in symbol.reads.objects([edge.source]).values()):
        return None
    if not symbol.is_class:
        if symbol.owner is None or symbol.node.symbol_kind in DATA_KINDS:
            return None
        kin = symbol.reads.objects([*symbol.line, *symbol.dispatch.classes.kin([symbol.owner.id])])
        if not any(patterns.fits(of_class, cls.name) for cls in kin.values()):
            return None
    reason = f'is selected by the pattern "{patterns.shown(edge.detail or "")}" {at(edge.site)}'
    return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS, is_use=False)


def _is_printed_by_name(symbol: Symbol, taker: str) -> bool:
    """Whether a taker prints a class's instance, with the text that the language writes for a record."""
    conventions = symbol.conventions
    if not re.fullmatch(conventions.printers, taker) or not re.search(conventions.record_marks, symbol.head):
        return False
    return not any(member.name in conventions.text_methods for member in symbol.reads.children([symbol.node.id]))


def _in_templates_as(symbol: Symbol, name: str) -> Iterator[Exposure]:
    """Finds a name in the tags that have no sites: in a string, in a script, or in a file of no known kind."""
    from callsite.graph.occurrences import OccurrenceKind, occurrences
    from callsite.graph.text_words import is_in_placeholder

    for word in occurrences(symbol.reads, [name], symbol.node.family):
        line, start = symbol.reads.line(word.path, word.line), word.column - 1
        is_in_script = word.file.is_parsed and word.file.family != symbol.node.family
        if word.kind == OccurrenceKind.TEMPLATE or (is_in_script and is_in_placeholder(line, start, start + len(name))):
            yield Exposure(Cause.TEXT, word.site, f'is named "{name}" by a template {at(word.site)}', Pin.NEVER)


def _through_holder(symbol: Symbol, edge: Edge) -> Exposure | None:
    if edge.way in LOOKUPS:
        return looked_up(edge) if patterns.fits(edge.detail or "", symbol.name) else None
    if edge.way == Way.FORWARDED:
        return _forwarded(symbol, edge)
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


def _forwarded(symbol: Symbol, edge: Edge) -> Exposure | None:
    """The proxy is likely to reach the symbol only if a site asks for the rest of its name, or a string has that."""
    pattern, reads = edge.detail or "", symbol.reads
    if not patterns.fits(pattern, symbol.name):
        return None
    asked = symbol.name.removeprefix(pattern.partition(HOLE)[0]).removesuffix(pattern.rpartition(HOLE)[2])
    is_asked = bool(reads.open_named([asked])) or any(text == asked for _, _, text in reads.strings([asked]))
    reason = f'may be what a proxy gives for "{asked}" {at(edge.site)}'
    return Exposure(Cause.REFLECTION, edge.site, reason, Pin.ALWAYS if is_asked else Pin.IF_UNNAMED)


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
    is_data = symbol.is_accessor or symbol.node.symbol_kind == "property"
    is_in_reach = conventions.libraries_use_any_member or edge.way == Way.CLASS_HANDED_OVER or is_data
    if symbol.is_private or not is_in_reach or (taker and conventions.is_plain_library(taker)):
        return None
    if taker and is_plain_taker(symbol.node.family, taker):
        return None
    if taker and symbol.is_behaviour and is_declared(symbol.node.family, taker, lambda model: model.data_takers):
        return None
    return Exposure(Cause.ESCAPE, edge.site, reason, Pin.ALWAYS if taker else Pin.IF_UNNAMED)
