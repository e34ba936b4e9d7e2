"""Parameters that are filled by the nearest provider of their name, as a test's are by its fixtures."""

from __future__ import annotations

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Want
from callsite.resolve import members, scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values


def nearest(w: World, function: Symbol, name: str) -> Values:
    """The nearest provider of a name, for a parameter of this function. It may be its namesake's override."""

    def providers(found: Values) -> Values:
        refs = (each for each in found if type(each) is Ref and each.symbol is not function)
        return tuple(ref for ref in refs if ref.symbol.flags & Flag.PROVIDER)

    unit = function.unit
    if function.parent.is_class:
        if found := providers(members.of_values(w, unit, (Instance(function.parent),), name, Want.VALUE)):
            return found
    if found := providers(scopes.in_scope(w, unit, 0, name, Want.VALUE)):
        return found
    folders = unit.folder.split("/") if unit.folder else []
    for depth in range(len(folders), -1, -1):
        other = w.unit("/".join([*folders[:depth], unit.rules.provider_file or ""]))
        if other is not None and (found := providers(scopes.in_scope(w, other, 0, name, Want.VALUE))):
            return found
    return ()
