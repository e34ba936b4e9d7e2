"""Parameters whose types list the values that they take, by which overloads can differ."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Expr
from callsite.resolve import calls, overloads, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Ref, Value, Values

MAX_ALIAS_STEPS = 4


def choose(w: World, called: Values, arguments: calls.Arguments) -> Values:
    """The overloads that a call may mean. One that lists values is among them unless an argument is another."""
    possible: list[Value] = []
    rest: list[Value] = []
    for function in called:
        if type(function) is not Ref or not function.symbol.flags & Flag.DECLARATION:
            rest.append(function)
            continue
        verdicts = [
            _takes(w, function.symbol, index, arguments.unit, argument)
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


def _takes(w: World, function: Symbol, index: int, unit: Unit, argument: Expr) -> bool | None:
    """Whether a parameter's listed values have the argument, or None if that is not known. True if it lists none."""
    listed = w.memo.get((function, index, "listed"), _listed, w, function, index)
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


def _listed(w: World, function: Symbol, index: int) -> tuple[Expr, ...]:
    return tuple(_options(w, function.unit, function.definition.parameters[index].type or x.ANYTHING, MAX_ALIAS_STEPS))


def _options(w: World, unit: Unit, declared: Expr, steps: int) -> Iterator[Expr]:
    if type(declared) is x.Union:
        for option in declared.options:
            yield from _options(w, unit, option, steps)
    elif type(declared) is x.IfBinds:
        yield from _options(w, unit, declared.then, steps)
    elif steps and unit.is_bundled and (alias := _alias_named(w, unit, declared)):
        yield from _options(w, alias.unit, alias.definition.target or x.ANYTHING, steps - 1)
    else:
        yield declared


def _alias_named(w: World, unit: Unit, declared: Expr) -> Symbol | None:
    match scopes.named(w, unit, declared.name, scopes.Want.TYPE) if type(declared) is x.Typed else ():
        case (Ref(symbol=symbol),) if symbol.kind == Kind.TYPE:
            return symbol
    return None
