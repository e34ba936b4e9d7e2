"""Calls of what a library declares as a field, or reaches through a mapped type, where a compiler checks types."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.resolve import evaluation, members
from callsite.resolve.strategies import mapped_types
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import PERHAPS_OURS, Outside, Ref, Value, Values


def through_mapped_types(w: World, unit: Unit, callee: x.Member) -> Values:
    """The library's members that a mapped type has under a name. It is empty if one may be anything else."""
    owners = evaluation.evaluate(w, unit, callee.owner)
    sources = mapped_types.unmapped(w, owners)
    found = members.of_values(w, unit, sources, callee.name, x.Want.CALLEE) if sources != owners else ()
    return found if all(each is PERHAPS_OURS or _declared(each) for each in found) else ()


def _declared(found: Value) -> list[Symbol]:
    """The definitions of a library or of a stub that a member stands for."""
    named = found.declaration if type(found) is Outside and not found.is_instance else (found,)
    return [each.symbol for each in named if type(each) is Ref and each.symbol.unit.is_stub]


def are_typed_fields(unit: Unit, named: Values) -> bool:
    """Whether all are fields that a library declares with a type, which holds for whatever is assigned to them."""
    if not unit.rules.static_types:
        return False
    groups = [_declared(each) for each in named]
    return bool(groups) and all(
        group and all(each.kind in DATA_KINDS and each.parent.is_class and each.definition.type for each in group)
        for group in groups
    )


def shared_member(named: Values) -> Symbol | None:
    """The one member of a library that the options of a union all inherit, if there is such."""
    symbols = {each.symbol if type(each) is Ref and each.symbol.unit.is_stub else None for each in named}
    return symbols.pop() if len(symbols) == 1 else None
