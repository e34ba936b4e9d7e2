"""The rows that follow from a file's symbols: their owners, ancestors, decorators, parameters' types and overrides."""

from __future__ import annotations

from contextlib import suppress

from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import Decorator, Placement, Site, Use
from callsite.facts.rows import ResolvedSymbolRow, Span
from callsite.resolve import hierarchy, library_bases, library_vocabulary, overriding
from callsite.resolve.binding import bind_name
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Binding, Exact
from callsite.resolve.parameter_types import ParameterTypes
from callsite.resolve.strategies import met_interfaces, protocols, stand_ins, structural_interfaces
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance
from callsite.schema.signatures import UNRESOLVED
from callsite.schema.vocabulary import RelationKind, Resolution


def add_symbols(out: Emitter, placements: list[Placement]) -> list[Placement]:
    """Returns the symbols for which the late pass may find more: interfaces, and those that hand on a parameter."""
    deferred = []
    types = ParameterTypes(out.w, out.unit)
    for placement in placements:
        symbol = out.unit.symbol(placement.definition)
        _add_resolved_fields(out, symbol, placement, types)
        out.awaits_callers = False
        _add_stand_ins(out, placement)
        try:
            out.w.memo.spent = 0
            _add_overrides(out, symbol, placement)
        except LIMITS:
            continue
        if out.awaits_callers or _is_met_by_shape(symbol):
            deferred.append(placement)
    return deferred


def add_late_symbol(out: Emitter, placement: Placement) -> None:
    if _is_met_by_shape(out.unit.symbol(placement.definition)):
        _add_implementers(out, placement)
    else:
        _add_stand_ins(out, placement)


def _is_met_by_shape(symbol: Symbol) -> bool:
    return symbol.unit.rules.structural_interfaces and symbol.kind == Kind.INTERFACE


def _add_stand_ins(out: Emitter, placement: Placement) -> None:
    for stand_in in placement.stand_ins:
        out.w.memo.spent = 0
        with suppress(*LIMITS):
            stand_ins.add_written(out, stand_in, placement)


def _add_implementers(out: Emitter, placement: Placement) -> None:
    interface, span = out.unit.symbol(placement.definition), out.span(placement)
    try:
        found = list(structural_interfaces.implementers(out.w, interface))
    except LIMITS:
        return
    for cls, _, is_sure in found:
        resolution = Resolution.EXACT if is_sure else Resolution.OVERLOAD
        out.relate(RelationKind.IMPLEMENTS, cls.id, interface, interface.name, span, resolution)
    for method, wanted in dict.fromkeys(pair for _, pairs, _ in found for pair in pairs):
        if method is not wanted and (wanted.parent is interface or wanted.unit.is_library):
            _add_override(out, method, wanted, span)


def _add_resolved_fields(out: Emitter, symbol: Symbol, placement: Placement, types: ParameterTypes) -> None:
    decorators = tuple([_decorator_name(out, each, placement) for each in placement.decorators])
    if decorators:
        out.decorators[placement.definition] = decorators
    out.w.memo.spent = 0
    try:
        owner_id = _owner_id(out.w, symbol) if symbol.parent.definition.extended is not None else None
        ancestor_ids = _ancestor_ids(out.w, symbol) if symbol.is_class else ()
    except LIMITS:
        owner_id, ancestor_ids = None, ()
    out.w.memo.spent = 0
    try:
        parameter_types = types.of(symbol.definition) if symbol.is_function else ()
    except LIMITS:
        parameter_types = ()
    indifferent_bases = _indifferent_bases(out.w, symbol) if _may_have_installed_base(out.w, symbol) else ()
    if owner_id is not None or ancestor_ids or decorators or parameter_types or indifferent_bases:
        row = ResolvedSymbolRow(symbol.id, owner_id, ancestor_ids, decorators, parameter_types, indifferent_bases)
        out.resolved.symbols.append(row)


def _may_have_installed_base(w: World, member: Symbol) -> bool:
    parent = member.parent
    return bool((parent.definition.bases or parent.kind == Kind.EXTENSION) and w.sees_libraries(member.unit))


def _indifferent_bases(w: World, member: Symbol) -> tuple[str, ...]:
    w.memo.spent = 0
    try:
        return library_vocabulary.indifferent_bases(w, member)
    except LIMITS:
        return ()


def _owner_id(w: World, symbol: Symbol) -> int | None:
    owner = hierarchy.owner(w, symbol)
    return owner.id if owner is not None and owner is not symbol.parent and owner.is_in_graph else None


def _decorator_name(out: Emitter, decorator: Decorator, placement: Placement) -> str:
    binding = _decorator_binding(out, decorator, placement)
    if type(binding) is Exact and len(binding.targets) == 1:
        (target,) = binding.targets
        if isinstance(target, (Symbol, str)):
            return out.name_of(target)
    return UNRESOLVED + decorator.written


def _decorator_binding(out: Emitter, decorator: Decorator, placement: Placement) -> Binding | None:
    start = decorator.name_start
    if decorator.imported is None:
        return out.calls.get(start)
    site = Site(Use.IMPORT, decorator.imported, placement.definition, decorator.written, start, start, start)
    out.w.memo.spent = 0
    try:
        return bind_name(out.w, out.unit, site).binding
    except LIMITS:
        return None


def _ancestor_ids(w: World, cls: Symbol) -> tuple[int, ...]:
    ancestors = hierarchy.ancestors(w, cls)[1:]
    return tuple([each.cls.id for each in ancestors if type(each) is Instance and each.cls.is_in_graph])


def _add_overrides(out: Emitter, symbol: Symbol, placement: Placement) -> None:
    w, rules = out.w, out.unit.rules
    if symbol.is_class:
        pairs = list(overriding.joined(w, symbol))
    else:
        pairs = [(symbol, other) for other in overriding.overridden(w, symbol)]
        if not pairs and symbol.is_in_graph and _may_have_installed_base(w, symbol):
            for name in library_bases.overridden(w, symbol):
                out.relate(RelationKind.OVERRIDES, symbol.id, name, symbol.name, out.span(placement), Resolution.EXACT)
    if rules.structural_interfaces and symbol.kind in (Kind.METHOD, Kind.CLASS):
        out.resolved.summaries += structural_interfaces.summarise(w, symbol)
        pairs += [(symbol, other) for other in met_interfaces.implemented_by(w, symbol)]
    for member, other in pairs:
        _add_override(out, member, other, out.span(placement))
        if rules.structural_classes and not rules.static_types:
            stand_ins.add_override(out, member, other, placement)
        if member.kind == Kind.FIELD and other.is_function and other.is_in_graph and not rules.static_types:
            for function in overriding.functions_held(w, member):
                if function is not other:  # it keeps a name of its own, so the two are not renamed together
                    span = out.span(placement)
                    out.relate(RelationKind.OVERRIDES, function.id, other, member.name, span, Resolution.OVERLOAD)
    if rules.protocols and symbol.kind == Kind.CLASS:
        _add_protocols(out, symbol, placement)
    elif rules.protocols and _is_first_of_literal(symbol):
        _add_protocols(out, symbol.parent, placement)
    elif rules.protocols and rules.expando_members and symbol.definition.members:
        if symbol.kind in (Kind.NAMESPACE, Kind.FUNCTION):  # these are objects too
            _add_protocols(out, symbol, placement)


def _is_first_of_literal(symbol: Symbol) -> bool:
    """An object literal is no symbol, so the first of its members that is one speaks for it."""
    literal = symbol.parent.definition
    if literal.kind != Kind.CLASS or literal.is_symbol:
        return False
    indexes = (index for each in (literal.members or {}).values() for index in each)
    return symbol.definition.index == next((at for at in indexes if symbol.unit.definitions[at].is_symbol), None)


def _add_protocols(out: Emitter, cls: Symbol, placement: Placement) -> None:
    """Types are not compared, so the class may only seem to fit."""
    span = out.span(placement)
    for protocol, pairs in list(protocols.met_by(out.w, cls)):
        # Any class would implement a type whose members are all optional, which tells a reader nothing.
        is_demanding = any(not (wanted.definition.is_optional or _is_of_class_itself(own)) for own, wanted in pairs)
        if cls.is_class and cls.is_in_graph and protocol.is_in_graph and is_demanding:
            out.relate(RelationKind.IMPLEMENTS, cls.id, protocol, cls.name, span, Resolution.OVERLOAD)
        for own, wanted in pairs:
            out.relate(RelationKind.OVERRIDES, own.id, wanted, own.name, span, Resolution.OVERLOAD)


def _is_of_class_itself(member: Symbol) -> bool:
    return member.unit.rules.separate_statics and bool(member.flags & Flag.STATIC)


def _add_override(out: Emitter, member: Symbol, other: Symbol, span: Span) -> None:
    if member.is_in_graph and other.definition.is_symbol:
        target: Symbol | str = other
        if other.unit.is_stub:
            target = other.workspace_key if other.unit.is_in_workspace else other.outside_name
        out.relate(RelationKind.OVERRIDES, member.id, target, member.name, span, Resolution.EXACT)
