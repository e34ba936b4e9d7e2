"""The members that a mixin of the project takes from the installed bases of the classes that it is mixed into."""

from __future__ import annotations

from callsite.resolve import declarations, hierarchy, members
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, Instance, Outside, Ref, Values, merge


def member(w: World, mixin: Symbol, name: str, want: int) -> Values:
    """It is empty unless all the ancestors of those classes were read. No class of the project may have the member."""
    if mixin.unit.is_stub or not mixin.unit.rules.cooperative_super or not w.library_roots(mixin.unit):
        return ()
    return w.memo.get((mixin, name, want, "of installed bases"), _member, w, mixin, name, want)


def _member(w: World, mixin: Symbol, name: str, want: int) -> Values:
    by_definition: dict[Symbol, Outside] = {}
    for subclass in hierarchy.subclasses(w, mixin):
        line = hierarchy.ancestors(w, subclass.cls) if type(subclass) is Instance else (UNKNOWN,)
        if UNKNOWN in line or any(type(each) is Outside and not each.declaration for each in line):
            return ()
        if (inherited := declarations.inherited(w, line, subclass, name, want)) is None:
            continue
        base, found = inherited
        if type(first := found[0]) is not Ref or UNKNOWN in found:
            return ()
        # One definition is one target, under the name of the first base that leads to it.
        known = by_definition.get(first.symbol) or Outside(
            f"{base.name}.{name}", members.MAX_OUTSIDE_STEPS, carries=True
        )
        by_definition[first.symbol] = known.declared_as(merge([known.declaration, found]))
    return tuple(by_definition.values())
