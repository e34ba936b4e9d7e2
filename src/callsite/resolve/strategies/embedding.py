"""Which member a selector means, where a struct has the members of the types that it embeds."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from callsite.facts.definitions import Flag, Kind
from callsite.resolve import generics, hierarchy
from callsite.resolve.strategies import library_interfaces
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWN, Instance, Ref, Value, Values


def shallowest(w: World, cls: Symbol, own_members: Callable[[Instance], list[Value]]) -> Values:
    """Returns the members of one name that are embedded least deeply. `own_members` gives those of a single type.

    An unknown among them says that an unread type is embedded less deeply still, and may hide them. There are none if
    an installed type's member hides them, since that one goes by the name of the project's outside base.
    """
    level: list[Value] = [hierarchy.own_instance(w, cls)]
    seen: set[tuple[Symbol, bool]] = set()
    may_be_hidden = False
    foreign: Values = ()  # what another package keeps to itself hides nothing, but meets that package's interfaces
    while level:
        deeper: list[Value] = []
        is_unread = False
        for part, has_methods in (each for embedded in level for each in _parts(w, cls.unit, embedded, True, seen)):
            if type(part) is not Instance:
                is_unread = True
                continue
            found = tuple([each for each in own_members(part) if has_methods or not _is_declared_method(each)])
            if any(map(_is_exported, found)):
                if part.cls.unit.is_library and not cls.unit.is_library:
                    return ()
                return (*found, UNKNOWN) if may_be_hidden else found
            if found and (part.cls.unit.folder == cls.unit.folder or type(found[0]) is not Ref):
                return found
            foreign = foreign or found
            if not _adds_no_depth(part.cls):
                deeper += _bases(w, part)
        level, may_be_hidden = deeper, may_be_hidden or is_unread
    return foreign


def _parts(
    w: World, unit: Unit, value: Value, has_methods: bool, seen: set[tuple[Symbol, bool]]
) -> Iterator[tuple[Value, bool]]:
    """Yields a type and those that lie at its own depth, each with whether its methods count."""
    value = library_interfaces.read_type(w, unit, value) or value
    if type(value) is not Instance:
        yield value, has_methods
    elif (value.cls, has_methods) not in seen:
        seen.add((value.cls, has_methods))
        yield value, has_methods
        for base in _bases(w, value) if _adds_no_depth(value.cls) else ():
            yield from _parts(w, unit, base, False, seen)


def _adds_no_depth(cls: Symbol) -> bool:
    return cls.kind == Kind.INTERFACE or cls.definition.has_underlying_type


def _bases(w: World, instance: Instance) -> list[Value]:
    bindings = generics.instance_bindings(w, instance)
    return [generics.substitute((base,), bindings)[0] for base in hierarchy.bases(w, instance.cls)]


def _is_declared_method(member: Value) -> bool:
    """Whether it is a method with a receiver. Those of an interface are part of the type itself."""
    if type(member) is not Ref or member.symbol.parent.kind != Kind.EXTENSION:
        return False
    return member.symbol.unit.is_library or not member.symbol.unit.is_stub


def _is_exported(member: Value) -> bool:
    return type(member) is Ref and bool(member.symbol.flags & Flag.EXPORTED)
