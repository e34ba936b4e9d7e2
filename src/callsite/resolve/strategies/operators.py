"""The function that an operator calls, where the language has operators of its own for the same signs."""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Want
from callsite.facts.files import BY_ARGUMENT, shared_key
from callsite.resolve import calls, hierarchy, members, overloads
from callsite.resolve.units import World
from callsite.resolve.values import UNKNOWN, Ref, Values, is_ours


def applicable(w: World, named: Values, arguments: calls.Arguments) -> tuple[Values, bool]:
    """The project's functions that may take the operands, and whether one of them is sure to.

    A function must fit even if it is the only one of its name, since the language's own operator is always a rival.
    """
    functions = _of_the_project(named)
    arguments.has_chosen |= bool(functions)
    verdicts = {function: _fits(w, function, arguments) for function in functions}
    found = [function for function, fits in verdicts.items() if fits is not False]
    return tuple(found), True in verdicts.values() and not _has_rival(w, found[0], arguments)


def _of_the_project(named: Values) -> list[Ref]:
    return [each for each in named if type(each) is Ref and each.symbol.is_function and not each.symbol.unit.is_stub]


def _fits(w: World, function: Ref, arguments: calls.Arguments) -> bool | None:
    """Whether a function takes the operands, or None if that is not known."""
    if function.symbol.kind == Kind.METHOD:
        return overloads.applies(w, function, arguments)
    return _takes_an_instance(w, function, arguments) and overloads.applies(w, function, arguments) is not False


def _has_rival(w: World, function: Ref, arguments: calls.Arguments) -> bool:
    """A member and a free function are sites of their own, so each asks whether the other kind may fit too."""
    unit, name = arguments.unit, function.symbol.name
    operands = [arguments[position] for position in range(len(arguments.exprs))]
    if function.symbol.kind == Kind.METHOD:
        rivals = [each.ref for each in w.published(shared_key(BY_ARGUMENT, name), unit.language.family)]
        operands.insert(0, (function.receiver or UNKNOWN,))
    else:
        rivals = _of_the_project(members.of_values(w, unit, operands.pop(0), name, Want.CALLEE))
    given = calls.Arguments.of(w, unit, *operands)
    return any(_fits(w, rival, given) is not False for rival in rivals)


def _takes_an_instance(w: World, function: Ref, arguments: calls.Arguments) -> bool:
    """Whether an operand is known to be of a class of the project that the function asks for, with no conversion."""
    for position, index in enumerate(arguments.match(function)):
        given = arguments[position]
        if index is not None and given and all(map(is_ours, given)):
            wanted = tuple(filter(is_ours, calls.own_parameter_type(w, function.symbol, index)))
            if all(any(hierarchy.distance(w, value, each) is not None for each in wanted) for value in given):
                return True
    return False
