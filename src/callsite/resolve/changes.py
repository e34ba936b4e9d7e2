"""Which lookups would get another answer from a file's new interface than from its old one."""

from __future__ import annotations

from typing import Any

from callsite.facts import expressions as x
from callsite.facts.definitions import Definition
from callsite.facts.expressions import Expr
from callsite.facts.files import Interface
from callsite.resolve import lookups

# The places in an expression that hold the index of a definition.
_DEFINITION_AT = {x.NAME: 2, x.DEFINED: 1, x.SELF: 1, x.SUPER: 1, x.PARAMETER: 1, x.PROVIDED: 1}
_DEFINITION_AT |= {x.EXTENDED: 3, x.CONTEXT: 1}


def changed_lookups(old: Interface | None, new: Interface | None) -> set[int]:
    """None stands for a file that is not there. Whether a space still exists is for the caller to tell."""
    sides = [side for side in (old, new) if side is not None]
    if not sides:
        return set()
    path = sides[0].path
    same = _Comparison(old, new).unchanged() if old and new and old.language == new.language else set()
    changed = set() if "" in same else {lookups.of_module(path)}
    entries = [_entries(side) for side in (old, new)]
    for entry in entries[0].keys() | entries[1].keys():
        keys = entries[0].get(entry)
        if keys != entries[1].get(entry) or (entry[1] != lookups.ANY_MEMBER and not same.issuperset(keys or ())):
            changed.add(lookups.of_member(path, *entry))
    shared = [_shared(side) for side in (old, new)]
    for key in shared[0].keys() | shared[1].keys():
        if not key.endswith("\t") and (shared[0].get(key) != shared[1].get(key) or not same.issuperset(shared[0][key])):
            changed.add(lookups.of_shared(key))
    changed.update(
        lookups.of_definition(path, each.key) for side in sides for each in side.definitions if each.key not in same
    )
    return changed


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
        spaces = [_spaces(side) for side in (old, new)]
        different: set[str] = set()
        dependents: dict[str, list[str]] = {}
        for before in old.definitions:
            after = successors.get(before.key)
            reached: set[str] = set()
            is_alike = after is not None and spaces[0].get(before.index) == spaces[1].get(after.index)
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
        if (a.flags, a.is_symbol, [p[:2] for p in a.parameters]) != (
            b.flags,
            b.is_symbol,
            [p[:2] for p in b.parameters],
        ):
            return False
        return self._same_parts(_parts(a), _parts(b), reached)

    def _same_parts(self, first: tuple[Any, ...], second: tuple[Any, ...], reached: set[str]) -> bool:
        old, new = self._old, self._new
        forwards: dict[int, int] = {}
        backwards: dict[int, int] = {}
        pending: list[tuple[Any, Any]] = [(first, second)]
        seen: set[tuple[int, int]] = set()
        while pending:
            a, b = pending.pop()
            if type(a) is not tuple or type(b) is not tuple:
                if a != b:
                    return False
            elif len(a) != len(b):
                return False
            elif a and (id(a), id(b)) not in seen:
                seen.add((id(a), id(b)))
                tag = a[0] if type(a[0]) is int and a[0] == b[0] else None
                if tag == x.LOCAL:
                    if forwards.setdefault(a[1], b[1]) != b[1] or backwards.setdefault(b[1], a[1]) != a[1]:
                        return False
                    pending.append((old.slots[a[1]], new.slots[b[1]]))
                elif tag == x.WRITTEN:
                    pending.append((a[1], b[1]))
                elif tag in _DEFINITION_AT:
                    at = _DEFINITION_AT[tag]
                    reached.add(old.definitions[a[at]].key)
                    pending.append((old.definitions[a[at]].key, new.definitions[b[at]].key))
                    pending += [(a[other], b[other]) for other in range(1, len(a)) if other != at]
                else:
                    pending += zip(a, b, strict=True)
        return True


def _parts(definition: Definition) -> tuple[Any, ...]:
    """Every expression in a definition, and the other definitions that it leads to, as one nest of tuples."""
    related: list[Expr] = [(x.DEFINED, index) for index in (definition.parent, *definition.type_parameters)]
    return (
        tuple(related), definition.type, definition.value, definition.expected, definition.bases,
        definition.decorators, definition.wildcards, tuple(parameter[2:] for parameter in definition.parameters),
    )  # fmt: skip


def _spaces(interface: Interface) -> dict[int, list[str]]:
    """Where each definition is published."""
    spaces: dict[int, list[str]] = {}
    for key, indexes in interface.published.items():
        for index in indexes:
            spaces.setdefault(index, []).append(key)
    return spaces
