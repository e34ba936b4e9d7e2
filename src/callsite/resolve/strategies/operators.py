"""The function that an operator calls, where the language has operators of its own for the same signs."""

from __future__ import annotations

from callsite.facts.definitions import Kind
from callsite.resolve import calls, overloads
from callsite.resolve.units import World
from callsite.resolve.values import Ref, Values, is_ours


def applicable(w: World, named: Values, arguments: calls.Arguments) -> tuple[Values, bool]:
    """The project's functions that may take the operands, and whether one of them is sure to.

    A function must fit even if it is the only one of its name, since the language's own operator is always a rival.
    """
    found: list[Ref] = []
    is_sure = False
    for function in named:
        if type(function) is not Ref or not function.symbol.is_function or function.symbol.unit.is_stub:
            continue
        arguments.has_chosen = True
        is_method = function.symbol.kind == Kind.METHOD
        if is_method or _takes_an_instance(w, function, arguments):
            applies = overloads.applies(w, function, arguments)
            found += [] if applies is False else [function]
            is_sure |= applies is True or (applies is None and not is_method)
    return tuple(found), is_sure


def _takes_an_instance(w: World, function: Ref, arguments: calls.Arguments) -> bool:
    """Whether an operand is known to be of a class of the project that the function asks for."""
    for position, index in enumerate(arguments.match(function)):
        given = arguments[position]
        if index is not None and given and all(map(is_ours, given)):
            wanted = tuple(filter(is_ours, calls.own_parameter_type(w, function.symbol, index)))
            if all(overloads.takes(w, value, wanted) for value in given):
                return True
    return False
