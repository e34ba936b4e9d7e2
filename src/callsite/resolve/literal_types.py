"""Parameters whose types list the values that they take, by which overloads can differ."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.expressions import Expr
from callsite.resolve import calls, overloads
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Ref, Value, Values


def choose(w: World, called: Values, arguments: calls.Arguments) -> Values:
    """The overloads that a call may mean. One that lists values is among them unless an argument is another."""
    possible: list[Value] = []
    rest: list[Value] = []
    for function in called:
        if type(function) is not Ref or not function.symbol.flags & Flag.DECLARATION:
            rest.append(function)
            continue
        verdicts = [
            _takes(function.symbol, index, arguments.unit, argument)
            for argument, index in zip(arguments.exprs, arguments.match(function), strict=True)
            if index is not None
        ]
        if all(verdicts):
            rest.append(function)
        elif False not in verdicts and overloads.applies(w, function, arguments) is not False:
            possible.append(function)
    if possible and not any(_is_fitting_signature(w, each, arguments) for each in rest):
        return tuple(possible)
    return (*possible, *overloads.choose(w, tuple(rest) or called, arguments))


def _is_fitting_signature(w: World, function: Value, arguments: calls.Arguments) -> bool:
    if type(function) is not Ref or not function.symbol.flags & Flag.DECLARATION:
        return False
    return overloads.applies(w, function, arguments) is not False


def _takes(function: Symbol, index: int, unit: Unit, argument: Expr) -> bool | None:
    """Whether a parameter's listed values have the argument, or None if that is not known. True if it lists none."""
    listed = list(_options(function.definition.parameters[index].type or x.ANYTHING))
    literals = [each for each in listed if type(each) is x.Literal]
    is_checked = function.unit.rules.static_types  # there, a literal with no text is how its whole class is written
    if not literals or len(literals) < len(listed) or (is_checked and any(each.text is None for each in literals)):
        return True
    if type(argument) is x.Local:
        argument = unit.slots[argument.slot]
    if type(argument) is not x.Literal or argument.text is None:
        return None
    if argument in literals:
        return True
    return None if any(each.text is None for each in literals) else False


def _options(declared: Expr) -> Iterator[Expr]:
    if type(declared) is x.Union:
        for option in declared.options:
            yield from _options(option)
    elif type(declared) is x.IfBinds:
        yield from _options(declared.then)
    else:
        yield declared
