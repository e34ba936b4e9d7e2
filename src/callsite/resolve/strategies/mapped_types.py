"""Mapped types that keep the keys of another, as `{ [K in keyof T]: Wrapped<T[K]> }` does.

One declares no member of its own. It has those of its source, and gives each another type.
"""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.resolve import evaluation, generics, library_types, members
from callsite.resolve.units import Unit, World
from callsite.resolve.values import MISSING, Instance, Outside, Value, Values, merge


def sources(w: World, value: Value) -> Values:
    """The types whose keys a mapped type has. It is empty for any other value."""
    if type(value) is not Instance or not value.cls.is_nested:
        return ()
    unit = value.cls.unit
    for method in w.own_members(value.cls, unit.rules.missing_member or ""):
        definition = method.definition
        if definition.type_parameters and definition.parameters[0].type is not None:
            keys = unit.definitions[definition.type_parameters[0]].bound
            if type(keys) is x.KeysOf:
                return generics.substitute(evaluation.evaluate(w, unit, keys.operand), dict(value.outer))
    return ()


def unmapped(w: World, owners: Values) -> Values:
    """The owners, with its sources in the place of each mapped type."""
    return merge([unmapped(w, found) if (found := sources(w, each)) else (each,) for each in owners])


def behind_aliases(w: World, unit: Unit, owners: Values) -> Values:
    """The owners, with its parts in the place of each alias of a library that maps a type of the project."""
    return merge([_parts_of_alias(w, unit, each) or (each,) for each in owners])


def _parts_of_alias(w: World, unit: Unit, owner: Value) -> Values:
    if type(owner) is not Outside or not (owner.is_instance and owner.carries) or w.hooks_for(unit, owner.name):
        return ()
    return owner.declaration if any(sources(w, each) for each in owner.declaration) else ()


def lacks_member(w: World, unit: Unit, owner: Value, name: str) -> bool:
    """Whether it is a mapped type, none of whose sources has this member."""
    found = sources(w, owner)
    return bool(found) and all(
        members.of_values(w, unit, (each,), name, x.Want.VALUE) == (MISSING,)
        or library_types.lacks_member(w, unit, each, name, x.Want.VALUE)
        for each in unmapped(w, found)
    )
