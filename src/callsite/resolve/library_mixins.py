"""The members that a mixin of the project takes from the installed bases of the classes that it is mixed into."""

from __future__ import annotations

from callsite.facts.expressions import Want
from callsite.resolve import declarations, hierarchy, members
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, Instance, Outside, Ref, Value, Values, merge


def member(w: World, mixin: Symbol, name: str, want: int) -> Values:
    """Returns the member as the installed bases of a mixin's subclasses declare it.

    It is empty if a subclass has an ancestor that was not read, or answers for any name. The caller has already looked
    for the member in the project's classes.
    """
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
            if _answers_for_any_name(w, subclass):
                return ()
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


def _answers_for_any_name(w: World, instance: Value) -> bool:
    if type(instance) is not Instance or (catch_all := instance.cls.unit.rules.missing_member) is None:
        return False
    return bool(members.declared(w, instance.cls, catch_all, Want.CALLEE, False))
