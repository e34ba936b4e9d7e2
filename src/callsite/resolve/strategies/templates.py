"""Names in a class template, which are bound before its type arguments are known."""

from __future__ import annotations

from callsite.resolve import hierarchy, scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values, merge


def with_outer_namesakes(w: World, cls: Symbol, found: Values, name: str, want: int) -> Values:
    """Adds to a bare name's members what the name means outside the class, if a dependent base gave them.

    Such a base is not searched, unless the class imports the name from it.
    """
    owners = {hierarchy.owner(w, each.symbol) for each in found if type(each) is Ref}
    for own_class in [cls] if cls.is_class else hierarchy.extended(w, cls):
        for base in hierarchy.ancestors(w, own_class)[1:]:
            if type(base) is Instance and base.has_free_variables and base.cls in owners:
                outer = scopes.in_scope(w, cls.unit, cls.parent.definition.index, name, want)
                return merge([found, tuple([each for each in outer if type(each) is Ref])])
    return found
