"""Searches a linked program from each of its sources, and from or to a symbol that a question names."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from callsite.facts.definitions import DATA_KINDS
from callsite.facts.flow import line_and_column
from callsite.features.flow.analysis.invocations import Call
from callsite.features.flow.analysis.linked import Access, Linked, Seed, Stop
from callsite.features.flow.analysis.program import OUTSIDE, Function, Place, Symbol, descendants, is_class
from callsite.features.flow.analysis.search import Outcome

if TYPE_CHECKING:
    from callsite.features.flow.analysis.verdicts import Reach, Step

MAX_DOUBTS = 100
"""How many of the places where a source's value goes out of sight are kept. The nearest come first."""


def reach_of(outcome: Outcome) -> Reach:
    hits = sorted(outcome.hits.items(), key=lambda hit: (hit[0].resource, len(hit[1]), hit[0].place))
    return {
        "hits": [(access.resource, [_step(place) for place in trail]) for access, trail in hits],
        "guesses": [(sink, (*_step(place), reason)) for sink, (place, reason) in sorted(outcome.guesses.items())],
        "doubts": [(*_step(place), reason) for place, reason in outcome.doubts[:MAX_DOUBTS]],
    }


def _step(place: Place) -> Step:
    return place.path, *line_and_column(place.at)


class Ends:
    """Symbols, as a source or as a sink: what a function returns or is given, or what a variable holds."""

    def __init__(self, linked: Linked, ids: Collection[int]) -> None:
        self._linked, self._program = linked, linked.program
        found = (linked.program.symbols.get(symbol_id) for symbol_id in ids)
        self._symbols = descendants(filter(None, found), "overriders")

    def seeds(self) -> Iterator[Seed]:
        for symbol in self._symbols:
            for call, guess in self._calls(symbol):
                yield Seed(call.result, call.place, guess)
            if not is_class(symbol):
                for function in self._program.functions_of(symbol):
                    yield Seed(function.returned, Place(function.unit.path, function.routine.at))
            for node in self._held(symbol):
                yield Seed(node, self._program.place(node) or Place(symbol.path or "", symbol.at))

    def stops(self, name: str) -> dict[int, list[Stop]]:
        found: dict[int, list[Stop]] = {}

        def stop(node: int, function: Function, at: int, guess: str | None = None) -> None:
            found.setdefault(node, []).append(Stop(Access(name, True, function, at, ""), guess))

        for symbol in self._symbols:
            for call, guess in self._calls(symbol):
                for argument in call.arguments:
                    stop(argument, call.caller, call.at, guess)
            for function in self._program.functions_of(symbol):
                for _, _, parameter in function.parameters:
                    stop(parameter, function, function.routine.at)
            for node in self._held(symbol):
                stop(node, self._program.units[symbol.path or ""].functions[0], symbol.at)
        return found

    def _held(self, symbol: Symbol) -> list[int]:
        if symbol.kind not in DATA_KINDS or symbol.function:
            return []
        clan = symbol.parent.clan if symbol.parent else 0
        fields = [self._linked.fields.node(symbol.name, clan)] if clan else []
        return [*self._program.variables.get(symbol, ()), *fields]

    def _calls(self, symbol: Symbol) -> Iterator[tuple[Call, str | None]]:
        """The calls of a class or of an outside name, each with the reason why it may be of something else."""
        if is_class(symbol):
            heirs = descendants([symbol], "heirs")
            yield from ((call, None) for call, owner in self._linked.constructions if owner in heirs)
        elif symbol.kind == OUTSIDE:
            dotted = self._linked.registry.spelled(symbol.qualified_name)
            for name, call in self._linked.library_calls:
                if name == dotted or symbol in call.caller.unit.sites.get(call.at, ()):
                    yield call, None
                elif call.name == symbol.name and name.startswith("<"):
                    yield call, f"this `{call.name}` may be `{symbol.qualified_name}`"
            for call in self._linked.open_calls:
                if call.name == symbol.name:
                    yield call, f"this `{call.name}` may be `{symbol.qualified_name}`"
