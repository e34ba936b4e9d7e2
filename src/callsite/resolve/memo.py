"""Remembered inferences that behave exactly as if they had been worked out again.

A synced graph equals a fresh one only if no result depends on what happens to be cached. So a hit replays the lookups
of the original, is charged its depth and its cost, and is refused if the original went round a cycle that is open now.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar

from msgspec import Struct

MAX_DEPTH: Final = 90
"""How many inferences may wait for each other."""
MAX_EXPRESSION_NESTING: Final = 64
"""How deeply one inference may descend into expressions. Every `_NESTING_PER_STEP` levels count towards `MAX_DEPTH`,
so the two together bound the stack."""
_NESTING_PER_STEP: Final = 8
MAX_CYCLE_STEPS: Final = 400
"""How many results one site may throw away for lying inside a cycle."""

_T = TypeVar("_T")


class TooComplex(Exception):
    """One site's inference went past a limit."""


LIMITS = (TooComplex, RecursionError)
"""What ends the inference of one site, and leaves it open. The second is for a caller whose stack is deep already."""


class Entry(Struct, eq=False):
    """One inference, with all that is needed to replay it."""

    depth: int
    reaches: int
    """The depth of the outermost unfinished entry that it came back to, or else its own."""
    lookups: list[int]
    needs: list[Entry]
    value: Any = None
    """It is None until the inference ends."""
    height: int = 0
    """How much deeper than itself it went."""
    nesting: int = 0
    """How far into expressions it is at this moment."""
    cost: int = 0
    """How many results were thrown away on the way, for lying inside a cycle."""
    cycle: frozenset[Hashable] = frozenset()
    """The keys of those results."""


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, Entry] = {}
        """Finished and unfinished ones share a table, because hashing a key is much of the cost of a lookup."""
        self._entries_apart: dict[Hashable, Entry] = {}
        self.is_apart = False
        """Whether the present inference was started by `apart`."""
        self.current = Entry(0, 0, [], [])
        self.spent = 0
        """The cost of the present site. Whoever starts on a site sets it to zero."""

    def __len__(self) -> int:
        return len(self._entries) + len(self._entries_apart)

    def get(self, key: Hashable, compute: Callable[..., tuple[_T, ...]], *arguments: Any) -> tuple[_T, ...]:
        """The result of `compute(*arguments)`. Inside its own computation, that is empty."""
        outer = self.current
        step = 1 + outer.nesting // _NESTING_PER_STEP
        entry = earlier = self._entries.get(key)
        if entry is not None and entry.value is None:
            outer.reaches = min(outer.reaches, entry.depth)
            return ()
        if entry is not None and not (entry.cycle and self._is_any_unfinished(entry.cycle)):
            outer.needs.append(entry)
            self.spent += entry.cost
            if outer.depth + step + entry.height > MAX_DEPTH or self.spent > MAX_CYCLE_STEPS:
                raise TooComplex
        else:
            depth = outer.depth + step
            if depth > MAX_DEPTH:
                raise TooComplex
            self._entries[key] = self.current = entry = Entry(depth, depth, [], [])
            outer.needs.append(entry)
            spent = self.spent
            try:
                entry.value = compute(*arguments)
            finally:
                self.current = outer
                if entry.value is None or entry.reaches != depth:
                    self._put_back(key, earlier)
            entry.cost = self.spent - spent
            if entry.reaches != depth:
                self._throw_away(key, entry, outer)
        if outer.depth:
            if entry.height + step > outer.height:
                outer.height = entry.height + step
            if entry.cycle:
                outer.cycle |= entry.cycle
        value: tuple[_T, ...] = entry.value
        return value

    def apart(self, compute: Callable[..., _T], *arguments: Any) -> _T | None:
        """The result of an inference that shares no results, cycles or limits with those that wait for it, or None if
        it goes past a limit. It must not start another like itself."""
        outer, spent = self.current, self.spent
        self.current, self.spent, self.is_apart = Entry(0, 0, [], []), 0, True
        outer.needs.append(self.current)
        self._entries, self._entries_apart = self._entries_apart, self._entries
        try:
            return compute(*arguments)
        except TooComplex:
            return None
        finally:
            self._entries, self._entries_apart = self._entries_apart, self._entries
            self.current, self.spent, self.is_apart = outer, spent, False

    def _is_any_unfinished(self, keys: frozenset[Hashable]) -> bool:
        return any(entry is not None and entry.value is None for entry in map(self._entries.get, keys))

    def _put_back(self, key: Hashable, earlier: Entry | None) -> None:
        if earlier is None:
            del self._entries[key]
        else:
            self._entries[key] = earlier

    def _throw_away(self, key: Hashable, entry: Entry, outer: Entry) -> None:
        """A result that came back to an unfinished one holds only while that one is open."""
        outer.reaches = min(outer.reaches, entry.reaches)
        entry.cycle |= {key}
        self.spend()

    def spend(self) -> None:
        """Charge the present site for one step of work that may have no end."""
        self.spent += 1
        if self.spent > MAX_CYCLE_STEPS:
            raise TooComplex

    def take_lookups(self) -> set[int]:
        """Every lookup made, or replayed, since this was last called."""
        lookups: list[int] = []
        seen: set[Entry] = set()
        frontier = {self.current}
        while frontier:
            seen |= frontier
            needs: list[Entry] = []
            for entry in frontier:
                needs += entry.needs
                lookups += entry.lookups
            frontier = set(needs) - seen
        self.current = Entry(0, 0, [], [])
        return set(lookups)
