"""What a project keeps on a framework's object, such as an application, by assigning to a member of it."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.facts import expressions as x
from callsite.facts.files import WRITES_BY_NAME, shared_key
from callsite.resolve import evaluation, writes
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWN, Outside, Values, is_vague


def kept_on(w: World, unit: Unit, holders: Iterable[str], name: str) -> Values:
    """Returns what is assigned to a member of the outside objects of these names, which may also be passed around."""
    held = writes.on_outside(w, unit, name, tuple(Outside(f"{holder}.{name}") for holder in holders))
    if held and w.memo.get((unit.language.family, name, "blind writes"), _blind_writes, w, unit.language.family, name):
        return (*held, UNKNOWN)
    return held


def _blind_writes(w: World, family: str, name: str) -> Values:
    """Returns the objects of no known type on which a member of this name is assigned."""
    owners = [
        owner
        for write in w.published(shared_key(WRITES_BY_NAME, name), family)
        if type(target := write.definition.target) is x.Member
        for owner in evaluation.evaluate(w, write.unit, target.owner)
    ]
    return tuple(filter(is_vague, owners))
