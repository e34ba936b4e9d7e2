"""Which lookups would get another answer from a file's new interface than from its old one."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import get_args

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition, Parameter
from callsite.facts.expressions import Expr
from callsite.facts.files import MEMBERS, Interface, shared_key
from callsite.resolve import lookups


def _fields_by_meaning(kind: type[Struct]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the fields that hold a definition's index, and of the others. The annotations tell which."""
    indexes = tuple(name for name, holds in kind.__annotations__.items() if holds == "DefinitionIndex")
    return indexes, tuple(name for name in kind.__struct_fields__ if name not in indexes)


_FIELDS = {kind: _fields_by_meaning(kind) for kind in (*get_args(Expr), Parameter)}
_NOT_COMPARED_AS_VALUES = ("index", "parent", "type_parameters", "implied_by", "members")
"""The fields of a definition that hold indexes. Each member is a lookup of its own."""
_compared_fields = attrgetter(*(name for name in Definition.__struct_fields__ if name not in _NOT_COMPARED_AS_VALUES))


def changed_lookups(old: Interface | None, new: Interface | None) -> set[int]:
    """None stands for a file that is not there. Whether a namespace still exists is for the caller to tell."""
    sides = [side for side in (old, new) if side is not None]
    if not sides:
        return set()
    path = sides[0].path
    same = _Comparison(old, new).unchanged() if old and new and old.language == new.language else set()
    changed = set() if "" in same else {lookups.of_module(path)}
    changed.update(lookups.of_member(path, *entry) for entry in _changed_members(old, new, same))
    changed.update(map(lookups.of_shared, _changed_publications(old, new, same)))
    for side in sides:
        changed.update(lookups.of_definition(path, each.key) for each in side.definitions if each.key not in same)
    return changed


def _changed_members(old: Interface | None, new: Interface | None, same: set[str]) -> Iterator[tuple[str, str]]:
    before, after = _entries(old), _entries(new)
    for owner, name in before.keys() | after.keys():
        keys = before.get((owner, name))
        if keys != after.get((owner, name)) or (name != lookups.ANY_MEMBER and not same.issuperset(keys or ())):
            yield owner, name


def _changed_publications(old: Interface | None, new: Interface | None, same: set[str]) -> Iterator[str]:
    before, after = _shared(old), _shared(new)
    for key in before.keys() | after.keys():
        names_a_namespace = key.endswith(shared_key("", ""))
        if not names_a_namespace and (before.get(key) != after.get(key) or not same.issuperset(before[key])):
            yield key


def _entries(interface: Interface | None) -> dict[tuple[str, str], list[str]]:
    """For each owner and member name, the keys of the members."""
    definitions = interface.definitions if interface else []
    entries: dict[tuple[str, str], list[str]] = {}
    for owner in definitions:
        if owner.members:
            entries.update(
                {(owner.key, name): [definitions[at].key for at in found] for name, found in owner.members.items()}
            )
            entries[owner.key, lookups.ANY_MEMBER] = sorted(owner.members)
    return entries


def _shared(interface: Interface | None) -> dict[str, list[str]]:
    if interface is None:
        return {}
    return {key: [interface.definitions[index].key for index in found] for key, found in interface.published.items()}


class _Comparison:
    """Two definitions are the same if all that can be reached from them without a lookup is.

    Indexes and slot numbers shift with every edit, so they are compared by what they lead to. Slots are paired one to
    one: were two merged into one, inference would come round a cycle at another point.
    """

    def __init__(self, old: Interface, new: Interface) -> None:
        self._old, self._new = old, new

    def unchanged(self) -> set[str]:
        old, new = self._old, self._new
        successors = {definition.key: definition for definition in new.definitions}
        namespaces = [_namespaces(side) for side in (old, new)]
        different: set[str] = set()
        dependents: dict[str, list[str]] = {}
        for before in old.definitions:
            after = successors.get(before.key)
            reached: set[str] = set()
            is_alike = after is not None and namespaces[0].get(before.index) == namespaces[1].get(after.index)
            if after is None or not is_alike or not self._same_definition(before, after, reached):
                different.add(before.key)
            for key in reached:
                dependents.setdefault(key, []).append(before.key)
        pending = list(different)
        for key in pending:
            fresh = set(dependents.get(key, ())) - different
            different |= fresh
            pending += fresh
        return {definition.key for definition in old.definitions} - different

    def _same_definition(self, a: Definition, b: Definition, reached: set[str]) -> bool:
        """Adds the keys of the definitions that it leads to, which must be the same too, to `reached`."""
        old, new = self._old, self._new
        forwards: dict[int, int] = {}
        backwards: dict[int, int] = {}
        roots = _parts(a), _parts(b)  # kept to the end, so that no id in `seen` comes to mean another object
        pending: list[tuple[object, object]] = [roots]
        seen: set[tuple[int, int]] = set()
        while pending:
            one, other = pending.pop()
            if type(one) is not type(other):
                return False
            if type(one) is tuple and type(other) is tuple:
                if len(one) != len(other):
                    return False
                pending += zip(one, other, strict=True)
            elif not isinstance(one, Struct):
                if one != other:
                    return False
            elif (id(one), id(other)) in seen:
                continue
            elif type(one) is x.Local and type(other) is x.Local:
                if one.slot not in forwards:
                    pending.append((old.slots[one.slot], new.slots[other.slot]))
                paired = forwards.setdefault(one.slot, other.slot), backwards.setdefault(other.slot, one.slot)
                if paired != (other.slot, one.slot):
                    return False
            else:
                seen.add((id(one), id(other)))
                pending += self._paired_fields(one, other, reached)
        return True

    def _paired_fields(self, one: Struct, other: object, reached: set[str]) -> list[tuple[object, object]]:
        indexes, others = _FIELDS[type(one)]
        pairs = [(getattr(one, name), getattr(other, name)) for name in others]
        for name in indexes:
            key = self._old.definitions[getattr(one, name)].key
            reached.add(key)
            pairs.append((key, self._new.definitions[getattr(other, name)].key))
        return pairs


def _parts(definition: Definition) -> tuple[object, ...]:
    """All that a definition says, with the other definitions that it leads to as expressions."""
    indexes = [definition.parent, *definition.type_parameters]
    if definition.implied_by is not None:
        indexes.append(definition.implied_by)
    return tuple(map(x.Defined, indexes)), _compared_fields(definition)


def _namespaces(interface: Interface) -> dict[int, list[str]]:
    """Where each definition is published. A class is the same with other members, since each is a lookup of its own."""
    namespaces: dict[int, list[str]] = {}
    for key, indexes in interface.published.items():
        for index in () if key.startswith(shared_key(MEMBERS, "")) else indexes:
            namespaces.setdefault(index, []).append(key)
    return namespaces
