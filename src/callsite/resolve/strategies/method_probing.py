"""Which method a call means, where an `impl` may hold for only some type arguments and receivers are borrowed."""

from __future__ import annotations

from callsite.facts.definitions import BORROWS, Flag, Kind
from callsite.facts.expressions import Want
from callsite.resolve import evaluation, hierarchy, members
from callsite.resolve.strategies import traits
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Class, Instance, Ref, Value, Values, is_ours


def probed(w: World, caller: Unit, instance: Instance, receiver: Value, name: str, found: Values) -> Values:
    """Corrects the methods that were `found` for a class, for one of its instances."""
    cls = instance.cls
    if instance.arguments and not all(_holds_for(w, each, instance) for each in found):
        found = tuple([each for each in found if _holds_for(w, each, instance)])
        found = found or tuple([each for each in _of_traits(w, cls, name) if _holds_for(w, each, instance)])
    first = found[0] if found and (receiver is instance or _may_be_a_value(cls)) else None
    if type(first) is Ref and first.symbol.flags & Flag.PRIVATE and not first.symbol.unit.is_stub:
        own = first.symbol
        may_be_elsewhere = own.unit is not caller or own.parent.parent.kind == Kind.NAMESPACE
        may_be_unseen = may_be_elsewhere and not own.flags & Flag.EXPORTED
        return found + w.memo.get((cls, own, may_be_unseen, "rivals"), _rivals, w, cls, own, may_be_unseen)
    return found


def _may_be_a_value(cls: Symbol) -> bool:
    """The name of a struct that has no fields is also its only value."""
    return cls.kind == Kind.CLASS and not cls.definition.members


def _holds_for(w: World, method: Value, instance: Instance) -> bool:
    """Whether the method's `impl` may be for the instance's type arguments."""
    if type(method) is not Ref or method.symbol.parent.kind != Kind.EXTENSION:
        return True
    extended = evaluation.held_by(w, method.symbol.parent)
    return not extended or not all(_differ(w, each, instance) for each in extended)


def _differ(w: World, one: Value, other: Value) -> bool:
    """Whether two types are surely not one. A standard type proves nothing, since literals have no fixed type."""
    if type(other) is Class and type(other.instance) is Instance and _may_be_a_value(other.instance.cls):
        other = other.instance
    if type(one) is not Instance or type(other) is not Instance:
        return False
    if one.cls is other.cls:
        pairs = zip(one.arguments, other.arguments, strict=False)
        return any(mine and theirs and all(_differ(w, a, b) for a in mine for b in theirs) for mine, theirs in pairs)
    if not is_ours(one) or not is_ours(other) or Kind.INTERFACE in (one.cls.kind, other.cls.kind):
        return False
    return hierarchy.distance(w, one, other) is None and hierarchy.distance(w, other, one) is None


def _of_traits(w: World, cls: Symbol, name: str) -> Values:
    """The methods that a class has from traits: those of its own `impl` blocks, or else the traits' defaults."""
    written = [each for each in hierarchy.extensions(w, cls, name) if each.is_function and each.parent.definition.bases]
    return tuple([each.ref for each in written]) or members.declared(w, cls, name, Want.CALLEE, False, 1)


def _borrowing(method: Symbol) -> int | None:
    """The step at which a method is tried: by value first, then shared, then mutable. None if it takes no receiver."""
    return BORROWS.index(method.definition.parameters[0].marks) if method.flags & Flag.RECEIVER else None


def _rivals(w: World, cls: Symbol, own: Symbol, may_be_unseen: bool) -> Values:
    """The traits' methods that a call may mean in place of a type's own.

    One that borrows less comes first, unless the receiver is already a reference. Any is taken where the type can be
    seen and its own method cannot. A stub tells only whether it takes its receiver by value, and leaves out other
    parameters, so it is an unknown.
    """
    own_step = _borrowing(own)
    if own_step is None or not (own_step or may_be_unseen):
        return ()
    found: list[Value] = []
    for rival in _of_traits(w, cls, own.name) or traits.lent(w, cls.unit, Instance(cls), own.name):
        if type(rival) is Ref and (step := _borrowing(rival.symbol)) is not None:
            if not rival.symbol.unit.is_stub and (step < own_step or may_be_unseen):
                found.append(rival)
            elif step == 0 < own_step:
                found.append(UNKNOWN)
    return tuple(found)
