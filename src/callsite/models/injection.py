"""What the frameworks that fill a function's parameters with other functions' results have in common."""

from __future__ import annotations

from callsite.resolve import calls, evaluation
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, CallerArgument, Instance, Ref, Value, Values, merge


def injected(w: World, provider: Ref) -> Values:
    """Returns what a function gives to those that ask for it: what it yields, or else its awaited result."""
    function = provider.symbol
    results = calls.declared_result(w, provider)
    if function.definition.is_generator:
        results = merge([_yielded(each) for each in results])
    else:
        results = evaluation.awaited(w, function.unit, results)
    return merge([UNKNOWNS if _is_own_parameter(each, function) else (each,) for each in results]) or UNKNOWNS


def _yielded(generator: Value) -> Values:
    """Many such generators are declared with the type that they yield."""
    if type(generator) is Instance and generator.cls.unit.is_stub and generator.arguments:
        return generator.arguments[0]
    return (generator,)


def _is_own_parameter(value: Value, function: Symbol) -> bool:
    return type(value) is CallerArgument and value.function is function
