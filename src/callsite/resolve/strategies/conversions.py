"""The constructors that a call runs, without naming them, to convert its arguments."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import Flag
from callsite.resolve import calls, hierarchy, overloads
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Ref, Value


def constructors(w: World, function: Ref, arguments: calls.Arguments) -> Iterator[Symbol]:
    """The constructors that may turn an argument into what the function's parameter asks for."""
    converting = w.memo.get((function.symbol, "converting"), _converting_parameters, w, function.symbol)
    for position, index in enumerate(arguments.match(function)) if converting else ():
        for wanted in (cls for at, cls in converting if at == index):
            if given := tuple(value for value in arguments[position] if _is_of_another_type(w, value, wanted)):
                passed = calls.Arguments.of(w, arguments.unit, given)
                for constructor in calls.constructors_for(w, wanted.cls, passed):
                    if overloads.applies(w, constructor, passed) is not False:
                        yield constructor.symbol


def _converting_parameters(w: World, function: Symbol) -> tuple[tuple[int, Instance], ...]:
    return tuple(
        (index, wanted)
        for index in range(len(function.definition.parameters))
        for wanted in calls.own_parameter_type(w, function, index)
        if type(wanted) is Instance and wanted.cls.flags & Flag.CONVERTS and wanted.cls.is_in_graph
    )


def _is_of_another_type(w: World, value: Value, wanted: Instance) -> bool:
    return type(value) in (Instance, Outside) and hierarchy.distance(w, value, wanted) is None
