"""Members that a project's traits lend to types which the project does not define, or to every type."""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import TRAIT_MEMBERS, shared_key, subclass_namespace
from callsite.resolve import evaluation, generics, hierarchy
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    Class,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    identity,
    is_ours,
)


def nearest(symbols: list[Symbol]) -> list[Symbol]:
    """A type's own member hides those that it has from traits."""
    return [symbol for symbol in symbols if symbol.flags & Flag.PRIVATE] or symbols


def lent(w: World, unit: Unit, receiver: Value, name: str) -> Values:
    """The members that traits lend to a receiver. An unknown among them says that a library may lend one too."""
    if unit.is_stub:
        return ()
    subject = receiver.instance if type(receiver) is Class else receiver
    found: dict[Value, None] = {}
    for declared in w.published(shared_key(TRAIT_MEMBERS, name), unit.language.family):
        for impl in w.memo.get((declared.parent, "impls"), _impls, w, declared.parent):
            applies = _applies(w, impl, subject)
            if applies is not False:
                bindings = generics.extension_bindings(w, impl, subject) if type(subject) is Instance else {}
                member = (w.own_members(impl, name) or [declared])[0]
                found[Ref(member if applies else declared, receiver, tuple(bindings.items()))] = None
                if applies is None:
                    found[UNKNOWN] = None
    return tuple(found)


def _impls(w: World, trait: Symbol) -> tuple[Symbol, ...]:
    """A trait's impls for a type parameter or a library's type. The others are found through their class."""
    subclasses = w.published(shared_key(subclass_namespace(trait.name), "*"), trait.unit.language.family)
    return tuple(
        impl
        for impl in subclasses
        if impl.kind == Kind.EXTENSION
        and not hierarchy.extended(w, impl)
        and trait in map(identity, evaluation.evaluate(w, impl.unit, impl.definition.bases[0]))
    )


def _applies(w: World, impl: Symbol, subject: Value) -> bool | None:
    """Whether an impl is for the subject's type, or None if that cannot be told."""
    target = next(iter(evaluation.held_by(w, impl)), UNKNOWN)
    is_nameless = type(subject) is Outside and "()" in subject.name
    if type(target) is Outside:
        # A library exports one type under several paths.
        is_same = type(subject) is Outside and subject.name.rpartition(".")[2] == target.name.rpartition(".")[2]
        return is_same or (None if is_nameless else False)
    if type(target) is not TypeVariable or (type(subject) is Outside and not subject.is_instance):
        return False
    return _meets_bounds(w, impl, target, subject, is_nameless=is_nameless)


def _meets_bounds(w: World, impl: Symbol, variable: TypeVariable, subject: Value, *, is_nameless: bool) -> bool | None:
    """We know every impl of the project's own traits, and none of a library's."""
    bounds = generics.upper_bound(w, variable) if variable.symbol.definition.bound else ()
    root = hierarchy.root(w, impl)
    unmet = [each for each in bounds if identity(each) is not root and hierarchy.distance(w, subject, each) is None]
    lacks_a_trait_of_ours = any(map(is_ours, unmet))
    if is_ours(subject):
        return not lacks_a_trait_of_ours
    if lacks_a_trait_of_ours and not is_nameless:
        return False
    return None if unmet else True
