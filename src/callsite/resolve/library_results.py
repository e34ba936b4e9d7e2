"""Joins what an installed library declares as a call's result with what is presumed of any library's."""

from __future__ import annotations

from callsite.resolve import calls, declarations
from callsite.resolve.units import World
from callsite.resolve.values import (
    FROM_CALLERS,
    UNKNOWN,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Unknown,
    Value,
    Values,
    merge,
)


def of_call(w: World, called: Outside, arguments: calls.Arguments, presumed: Values) -> Values:
    """A result that has an outside name without the library keeps it, since models and flow know it by that name."""
    functions = declarations.callee(w, arguments.unit, called)
    found = calls.result(w, functions, arguments) if functions else ()
    known = tuple(each for each in found if each is FROM_CALLERS or type(each) not in (Unknown, Module))
    if not known:
        return presumed
    is_whole = len(known) == len(found)
    match presumed:
        case (Outside() as made,) if made.name == called.name:
            return _constructed(made, known, is_whole=is_whole)
        case (Outside() as made,) if not any(map(mentions_project, known)):
            return (with_type(made, known),) if is_whole else presumed
    return known if is_whole else merge([known, presumed])


def with_type(made: Outside, declared: Values) -> Outside:
    """An outside result as a value of its declared type, and so perhaps of a subclass."""
    return Outside(made.name, is_instance=True, is_declared=True, declaration=declared)


def _constructed(made: Outside, known: Values, *, is_whole: bool) -> Values:
    """A function that is only named like a class may give something other than a library's instance."""
    own = tuple(each for each in known if type(each) is Instance and each.cls.unit.is_library)
    others = tuple(each for each in known if each not in own and each is not UNKNOWN)
    if is_whole and not own:
        return others
    return (made.declared_as(own if is_whole else ()), *others)


def mentions_project(value: Value) -> bool:
    """Whether it is a class, an instance or a function of the project, or is known to hold one."""
    if type(value) is Class:
        return mentions_project(value.instance)
    if type(value) is Instance:
        held = [*value.arguments, *(values for _, values in value.outer)]
        is_own = not value.cls.unit.is_stub
    elif type(value) is Ref:
        held, is_own = [values for _, values in value.bindings], not value.symbol.unit.is_stub
    elif type(value) is Outside:
        held, is_own = [*value.arguments, value.declaration], value.carries
    else:
        return type(value) is not Unknown
    return is_own or any(mentions_project(each) for values in held for each in values)
