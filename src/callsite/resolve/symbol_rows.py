"""The rows that follow from a file's symbols: their owners and ancestors, and what they override and implement."""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.facts.files import Placement
from callsite.facts.rows import ResolvedSymbolRow, Span
from callsite.resolve import hierarchy, overriding
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance
from callsite.schema.vocabulary import RelationKind, Resolution


def add_symbols(out: Emitter, placements: list[Placement]) -> list[Placement]:
    """Returns the interfaces that the late pass must match with the classes that fit them."""
    interfaces = []
    for placement in placements:
        symbol = out.unit.symbol(placement.definition)
        try:
            out.w.memo.spent = 0
            _add_place_in_hierarchy(out, symbol)
            out.w.memo.spent = 0
            _add_overrides(out, symbol, placement)
        except LIMITS:
            continue
        if out.unit.rules.structural_interfaces and symbol.kind == Kind.INTERFACE:
            interfaces.append(placement)
    return interfaces


def add_implementers(out: Emitter, placement: Placement) -> None:
    interface, span = out.unit.symbol(placement.definition), out.span(placement)
    try:
        found = list(overriding.implementers(out.w, interface))
    except LIMITS:
        return
    for cls, _, is_sure in found:
        resolution = Resolution.EXACT if is_sure else Resolution.OVERLOAD
        out.relate(RelationKind.IMPLEMENTS, cls.id, interface, interface.name, span, resolution)
    for method, wanted in dict.fromkeys(pair for _, pairs, _ in found for pair in pairs):
        if method is not wanted and wanted.parent is interface:
            _add_override(out, method, wanted, span)


def _add_place_in_hierarchy(out: Emitter, symbol: Symbol) -> None:
    owner_id = None
    if symbol.parent.definition.extended is not None:
        owner = hierarchy.owner(out.w, symbol)
        if owner is not None and owner is not symbol.parent and owner.is_in_graph:
            owner_id = owner.id
    ancestor_ids = _ancestor_ids(out.w, symbol) if symbol.is_class else ()
    if owner_id is not None or ancestor_ids:
        out.resolved.symbols.append(ResolvedSymbolRow(symbol.id, owner_id, ancestor_ids))


def _ancestor_ids(w: World, cls: Symbol) -> tuple[int, ...]:
    ancestors = hierarchy.ancestors(w, cls)[1:]
    return tuple([each.cls.id for each in ancestors if type(each) is Instance and each.cls.is_in_graph])


def _add_overrides(out: Emitter, symbol: Symbol, placement: Placement) -> None:
    w, rules = out.w, out.unit.rules
    if symbol.is_class:
        pairs = list(overriding.joined(w, symbol))
    else:
        pairs = [(symbol, other) for other in overriding.overridden(w, symbol)]
    if rules.structural_interfaces and symbol.kind in (Kind.METHOD, Kind.CLASS):
        out.resolved.summaries += overriding.method_summaries(w, symbol)
    protocols = list(overriding.protocols_met(w, symbol)) if symbol.is_class and rules.protocols else []
    for member, other in pairs:
        _add_override(out, member, other, out.span(placement))
    # Types are not compared, so the class may only seem to fit.
    for protocol, methods in protocols:
        span = out.span(placement)
        out.relate(RelationKind.IMPLEMENTS, symbol.id, protocol, symbol.name, span, Resolution.OVERLOAD)
        for own, wanted in methods:
            out.relate(RelationKind.OVERRIDES, own.id, wanted, own.name, span, Resolution.OVERLOAD)


def _add_override(out: Emitter, member: Symbol, other: Symbol, span: Span) -> None:
    if member.is_in_graph and other.definition.is_symbol:
        target = other.outside_name if other.unit.is_stub else other
        out.relate(RelationKind.OVERRIDES, member.id, target, member.name, span, Resolution.EXACT)
