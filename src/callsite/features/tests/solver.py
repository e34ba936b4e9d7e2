"""Solves the rules for all tests at once, with one bit for each test."""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from callsite.features.tests.rules import EVERY_TEST, Role, Rule, Vertex


class Solver:
    def __init__(self, rules: Iterable[Rule], starts: Sequence[Sequence[int]]) -> None:
        """`starts` has, for each test, the ids of what its runner loads and calls."""
        self._numbers: dict[tuple[int, Role], int] = {}
        self._into: dict[int, list[tuple[int, int, Rule]]] = defaultdict(list)
        for rule in rules:
            source = self._number(rule.source)
            condition = self._number(rule.condition) if rule.condition else source
            self._into[self._number(rule.reached)].append((source, condition, rule))
        self._starters: dict[int, int] = defaultdict(int)
        self._starters[self._number(EVERY_TEST)] = (1 << len(starts)) - 1
        for position, ids in enumerate(starts):
            for id in ids:
                self._starters[self._numbers.setdefault((id, Role.USED), len(self._numbers))] |= 1 << position
        self._spreads: dict[bool, dict[int, int]] = {}

    def _number(self, vertex: Vertex) -> int:
        return self._numbers.setdefault((vertex.node.id, vertex.role), len(self._numbers))

    def is_reached(self, targets: Sequence[Vertex]) -> bool:
        """Whether any test may reach one of the targets. The wide choice is solved only if the narrow one is empty."""
        return bool(self.reaching(targets, wide=False) or self.reaching(targets, wide=True))

    def reaching(self, targets: Iterable[Vertex], *, wide: bool) -> int:
        """Returns the bits of the tests that reach any of the targets."""
        bits, found = self._spread(wide), 0
        for target in targets:
            found |= bits[self._number(target)]
        return found

    def _spread(self, wide: bool) -> dict[int, int]:
        if wide in self._spreads:
            return self._spreads[wide]
        leads: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for reached, ways in self._into.items():
            for source, condition, _ in ways:
                leads[source].add((reached, source if wide else condition))
                if not wide and condition != source:
                    leads[condition].add((reached, source))
        bits = self._spreads[wide] = defaultdict(int, self._starters)
        queue, queued = deque(bits), set(bits)
        while queue:
            source = queue.popleft()
            queued.remove(source)
            for reached, other in leads.get(source, ()):
                if (grown := bits[reached] | (bits[source] & bits[other])) != bits[reached]:
                    bits[reached] = grown
                    if reached not in queued:
                        queued.add(reached)
                        queue.append(reached)
        return bits

    def chains(self, targets: Iterable[Vertex], *, wide: bool) -> Chains:
        """Finds each test's shortest chain by Dijkstra's algorithm, backwards from the targets and for all at once."""
        bits, chains = self._spread(wide), Chains()
        settled: dict[int, int] = defaultdict(int)
        # An entry has a distance, a count that keeps ties in order, a vertex, some tests, and their next step.
        heap: list[tuple[int, int, int, int, tuple[Rule, int] | None]] = [
            (0, count, number, bits[number], None) for count, number in enumerate(map(self._number, targets))
        ]
        count, unplaced = len(heap), self._starters[self._number(EVERY_TEST)]
        while heap and unplaced:
            distance, _, number, tests, step = heapq.heappop(heap)
            if not (tests := tests & unplaced & ~settled[number]):
                continue
            settled[number] |= tests
            chains.steps[number].append((tests, step))
            for position in positions(tests & self._starters.get(number, 0)):
                chains.distances[position], chains.firsts[position] = distance, number
                unplaced &= ~(1 << position)
            for source, condition, rule in self._into.get(number, ()):
                if coming := tests & bits[source] & bits[source if wide else condition] & ~settled[source]:
                    count += 1
                    heapq.heappush(heap, (distance + rule.link.length, count, source, coming, (rule, number)))
        return chains


class Chains:
    """The shortest chain from each test that reaches a target. A test is given by its position."""

    def __init__(self) -> None:
        self.distances: dict[int, int] = {}
        self.firsts: dict[int, int] = {}
        self.steps: dict[int, list[tuple[int, tuple[Rule, int] | None]]] = defaultdict(list)

    def of(self, position: int) -> Iterator[Rule]:
        number = self.firsts[position]
        while step := next(step for tests, step in self.steps[number] if tests >> position & 1):
            rule, number = step
            yield rule


def positions(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
