"""Which parameters of a test ask for fixtures, and which `parametrize` fills by itself."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind, Passing
from callsite.models.pytest.fixtures import fixture_name
from callsite.models.written import argument, assigned_to, items_in, outside_names, strings_in
from callsite.resolve.units import Symbol, Unit, World

PARAMETRIZE = "pytest.mark.parametrize"
USE_FIXTURES = "pytest.mark.usefixtures"


def asking_positions(w: World, function: Symbol) -> tuple[int, ...]:
    """Returns the positions of the parameters that pytest fills with fixtures."""
    if not function.definition.parameters or not (function.flags & Flag.TEST or function.definition.decorators):
        return ()
    return w.memo.get((function, "pytest parameters"), _asking_positions, w, function)


def _asking_positions(w: World, function: Symbol) -> tuple[int, ...]:
    if not function.flags & Flag.TEST and fixture_name(w, function) is None:
        return ()
    given = direct_names(w, function)
    return tuple(
        position
        for position, parameter in enumerate(function.definition.parameters)
        if parameter.passing in (Passing.EITHER, Passing.KEYWORD)
        and parameter.default is None
        and parameter.name not in given
        and (position or not function.flags & Flag.RECEIVER)
    )


def direct_names(w: World, marked: Symbol) -> tuple[str, ...]:
    """Returns the names whose values `parametrize` gives itself, to a test or to all in a class or a module."""
    return w.memo.get((marked, "parametrized names"), _direct_names, w, marked)


def _direct_names(w: World, marked: Symbol) -> tuple[str, ...]:
    given: set[str] = set()
    for unit, mark in marks(w, marked, PARAMETRIZE):
        given |= set(names_in(w, unit, mark)).difference(indirect_names(w, unit, mark))
    return tuple(sorted(given))


def used_names(w: World, test: Symbol) -> list[str]:
    used = marks(w, test, USE_FIXTURES)
    return [name for unit, mark in used for each in mark.arguments for name in strings_in(w, unit, each)]


def marks(w: World, function: Symbol, name: str) -> Iterator[tuple[Unit, x.Call]]:
    """Yields the marks of one name among the decorators of a test and its classes, and in each `pytestmark`."""
    line = [function]
    while line[-1].kind != Kind.MODULE:
        line.append(line[-1].parent)
    for scope in line:
        for written in (*scope.definition.decorators, *assigned_to(w, scope, "pytestmark")):
            for unit, mark in items_in(w, scope.unit, written):
                if type(mark) is x.Call and name in outside_names(w, unit, mark.callee):
                    yield unit, mark


def names_in(w: World, unit: Unit, parametrize: x.Call) -> list[str]:
    written = strings_in(w, unit, argument(parametrize, 0, "argnames"))
    return [name.strip() for names in written for name in names.split(",")]


def indirect_names(w: World, unit: Unit, parametrize: x.Call) -> list[str]:
    """Returns the names whose values go to the fixture of that name, and not to the test."""
    indirect = argument(parametrize, 2, "indirect")
    if x.is_literal(indirect, "bool"):
        return [] if indirect == x.FALSE else names_in(w, unit, parametrize)
    return strings_in(w, unit, indirect)
