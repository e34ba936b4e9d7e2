"""A member that a module lacks, and for which a function of the module answers."""

from __future__ import annotations

from callsite.facts.locating import FORWARDED, UNFOLLOWED, InFile, answer_name
from callsite.resolve import evaluation, members
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNRESOLVED, Computed, Instance, Module, Outside, Ref, Values, merge

_UNANSWERED: Values = (UNRESOLVED,)


def member(w: World, owner: Module, name: str, want: int) -> Values:
    """The member of the object to which the module forwards, or the value that it gives for just this name."""
    unit = w.unit(owner.location.path) if type(owner.location) is InFile else None
    if unit is None or not unit.rules.missing_member:
        return _UNANSWERED
    top = unit.symbol(0)
    return w.memo.get((top, name, want, "answered"), _member, w, top, name, want) or _UNANSWERED


def _member(w: World, top: Symbol, name: str, want: int) -> Values:
    answers, sources = _held(w, top, answer_name(name)), _held(w, top, FORWARDED)
    if bool(answers) == bool(sources) or w.own_members(top, UNFOLLOWED):
        return ()
    if sources:
        found = members.of_values(w, top.unit, sources, name, want)
        return found if Ref in map(type, found) or Outside in map(type, found) else ()
    # Only a string ties the name to its value, so the site stays open. A call would be bound to a class or a function.
    is_object = all(type(each) in (Instance, Outside) for each in answers)
    return (Computed(_UNANSWERED, _UNANSWERED, answers),) if is_object else ()


def _held(w: World, top: Symbol, hidden_name: str) -> Values:
    return merge([evaluation.held_by(w, each) for each in w.own_members(top, hidden_name)])
