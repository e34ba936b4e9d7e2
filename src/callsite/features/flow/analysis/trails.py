"""The facts of a search, and the way from the source to each, which is read back from them."""

from __future__ import annotations

from typing import NamedTuple

from callsite.facts.flow import line_and_column
from callsite.features.flow.analysis.invocations import Invocation
from callsite.features.flow.analysis.linked import Doubt
from callsite.features.flow.analysis.program import Function, Place, Program

Path = tuple[str, ...]


class Context:
    """One way into a function. The context with no function stands for all of its callers."""

    __slots__ = ("callers", "exits", "function", "given", "wrapped")

    def __init__(self, function: Function | None, given: dict[int, int], wrapped: Function | None) -> None:
        self.function = function
        self.given = given
        """The argument for each parameter that decides what the function calls."""
        self.wrapped = wrapped
        """The decorated function that this wrapper is running for."""
        self.callers: list[tuple[Fact, Invocation]] = []
        self.exits: list[Fact] = []


class Fact(NamedTuple):
    """The value at a node, or its part at `path`, has the source's origin."""

    context: Context
    node: int
    path: Path
    depth: int
    """How many keys down the path the changed object lies, if a mutation made the fact."""
    backwards: bool
    guess: Doubt | None
    """The first step on the way here that may not exist."""
    previous: Fact | None
    inner: Fact | None
    """The fact that came out of the call which `previous` went into."""
    place: Place | None = None
    """That of the source, in a first fact."""


def last_place(program: Program, fact: Fact) -> Place:
    """The fact's own place, or else the nearest on the way to it."""
    while not (found := fact.place or program.place(fact.node)):
        fact = fact.inner or fact.previous or fact.context.callers[0][0]
    return found


def trail(program: Program, last: Fact, sink: Place) -> list[Place]:
    """The places from the source to a sink, one for each line in a row."""
    places = [sink]
    pending: list[tuple[Fact | Place, bool]] = [(last, True)]
    while pending:
        fact, is_outermost = pending.pop()
        place = fact if isinstance(fact, Place) else fact.place or program.place(fact.node)
        if place and _line(place) != _line(places[-1]):
            places.append(place)
        if isinstance(fact, Place) or fact.place:
            continue
        if fact.previous:
            pending.append((fact.previous, is_outermost))
        elif is_outermost and fact.context.callers:
            caller, invocation = fact.context.callers[0]
            pending += [(caller, True), (invocation.call.place, True)]
        if fact.inner:
            pending.append((fact.inner, False))
    return places[::-1]


def _line(place: Place) -> tuple[str, int]:
    return place.path, line_and_column(place.at)[0]
