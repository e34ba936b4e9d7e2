"""Members that a project's traits lend to types which the project does not define, or to every type."""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Want
from callsite.facts.files import TRAIT_MEMBERS, shared_key, subclass_namespace
from callsite.resolve import evaluation, generics, hierarchy, members, spelling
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
        impls = w.memo.get((declared.parent, "impls"), _impls, w, declared.parent)
        verdicts = [(impl, _applies(w, impl, subject)) for impl in impls]
        for impl in (impl for impl, applies in verdicts if applies):
            bindings = generics.extension_bindings(w, impl, subject) if type(subject) is Instance else {}
            member = (w.own_members(impl, name) or [declared])[0]
            found[Ref(member, receiver, tuple(bindings.items()))] = None
        if not any(applies for _, applies in verdicts) and any(applies is None for _, applies in verdicts):
            found |= {Ref(declared, receiver): None, UNKNOWN: None}
    return tuple(found)


def _impls(w: World, trait: Symbol) -> tuple[Symbol, ...]:
    """A trait's impls for a type parameter or a library's type, and those in macros, which have no bases. The others
    are found through their class."""
    subclasses = w.published(shared_key(subclass_namespace(trait.name), "*"), trait.unit.language.family)
    return tuple(
        impl
        for impl in subclasses
        if impl.kind == Kind.EXTENSION
        and all(cls.unit.is_stub for cls in hierarchy.extended(w, impl))
        and all(trait in map(identity, evaluation.evaluate(w, impl.unit, base)) for base in impl.definition.bases)
    )


def _applies(w: World, impl: Symbol, subject: Value) -> bool | None:
    """Whether an impl is for the subject's type, or None if that cannot be told."""
    target = next(iter(evaluation.held_by(w, impl)), UNKNOWN)
    if type(subject) is Outside and not subject.is_instance and not _may_have_a_type(subject):
        return False
    if type(target) is TypeVariable:
        is_nameless = type(subject) is Outside and "()" in subject.name
        return _meets_bounds(w, impl, target, subject, is_nameless=is_nameless)
    # A library exports one type under several paths.
    if type(target) is type(subject) is Outside and _last_name(target) == _last_name(subject):
        return True
    if _is_passed_on(w, subject):
        return False
    return None if not is_ours(subject) or target is UNKNOWN else False


def _last_name(value: Value) -> str:
    return str(identity(value)).rpartition(".")[2]


def _may_have_a_type(named: Outside) -> bool:
    """Whether a library's name may be a type or a constant, and not a module."""
    return spelling.suggests_a_type_or_constant(_last_name(named))


def _is_passed_on(w: World, subject: Value) -> bool:
    """Whether the subject passes the members that it lacks on to another value, which is asked in its turn. Any other
    type of a library may be another name for an impl's type, or lead to it."""
    if type(subject) is not Instance or (forwarding := subject.cls.unit.rules.forwarding_member) is None:
        return False
    return bool(members.declared(w, subject.cls, forwarding, Want.CALLEE, False))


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
