"""Which member a selector means, where a struct has the members of the types that it embeds."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from callsite.facts.definitions import Flag, Kind
from callsite.resolve import generics, hierarchy
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, Instance, Ref, Value, Values


def shallowest(w: World, cls: Symbol, own_members: Callable[[Instance], list[Value]]) -> Values:
    """Returns the members of one name that are embedded least deeply. `own_members` gives those of a single type.

    An unknown among them says that a library's type is embedded less deeply still, and may hide them.
    """
    level: list[Value] = [hierarchy.own_instance(w, cls)]
    seen: set[tuple[Symbol, bool]] = set()
    may_be_hidden = False
    foreign: Values = ()  # what another package keeps to itself hides nothing, but meets that package's interfaces
    while level:
        deeper: list[Value] = []
        is_unread = False
        for part, has_methods in (each for embedded in level for each in _parts(w, embedded, True, seen)):
            if type(part) is not Instance:
                is_unread = True
                continue
            found = tuple([each for each in own_members(part) if has_methods or not _is_declared_method(each)])
            if any(map(_is_exported, found)):
                return (*found, UNKNOWN) if may_be_hidden else found
            if found and (part.cls.unit.folder == cls.unit.folder or type(found[0]) is not Ref):
                return found
            foreign = foreign or found
            if not _adds_no_depth(part.cls):
                deeper += _bases(w, part)
        level, may_be_hidden = deeper, may_be_hidden or is_unread
    return foreign


def _parts(w: World, value: Value, has_methods: bool, seen: set[tuple[Symbol, bool]]) -> Iterator[tuple[Value, bool]]:
    """Yields a type and those that lie at its own depth, each with whether its methods count."""
    if type(value) is not Instance:
        yield value, has_methods
    elif (value.cls, has_methods) not in seen:
        seen.add((value.cls, has_methods))
        yield value, has_methods
        for base in _bases(w, value) if _adds_no_depth(value.cls) else ():
            yield from _parts(w, base, False, seen)


def _adds_no_depth(cls: Symbol) -> bool:
    return cls.kind == Kind.INTERFACE or cls.definition.has_underlying_type


def _bases(w: World, instance: Instance) -> list[Value]:
    bindings = generics.instance_bindings(w, instance)
    return [generics.substitute((base,), bindings)[0] for base in hierarchy.bases(w, instance.cls)]


def _is_declared_method(member: Value) -> bool:
    """Whether it is a method with a receiver. Those of an interface are part of the type itself."""
    return type(member) is Ref and member.symbol.parent.kind == Kind.EXTENSION and not member.symbol.unit.is_stub


def _is_exported(member: Value) -> bool:
    return type(member) is Ref and bool(member.symbol.flags & Flag.EXPORTED)
