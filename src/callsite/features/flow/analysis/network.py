"""The network of a whole program's values: the edges that carry them, and the things that each may be.

Things spread along the edges as these are added, and each arrival may add more edges, until nothing changes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from callsite.facts.flow import ANY_ITEM
from callsite.features.flow.analysis.things import FOREIGN, HELD, OUTSIDE, Thing, Things

MAX_THINGS = 8
"""A value that may be more things than this is taken to be anything."""
MAX_HELD_THINGS = 32
"""The same for containers and handles, of which a value is often many."""

MUTATES: Final = 1
"""It changes its target, and so every other value that is the same object."""
BLURS: Final = 2
"""Its target is a new value, made from any part of its source."""
SHARES: Final = 4
"""With `BLURS`: the target may still be, or hold, a part of the source."""
REVEALS: Final = 8
"""With `BLURS`: it sees the fields that printing would not show."""
PARTS_ONLY: Final = 16
"""The part that it takes does not have the origin of the whole."""
OPAQUE: Final = 32
"""No thing passes it."""
THINGS_ONLY: Final = 64
FOREIGN_ONLY: Final = 128
"""Of things, only the foreign one passes it."""
ENTERS: Final = 256
LEAVES: Final = 512
GUESSED: Final = 1024
"""It may not exist. A path over it proves nothing, but rules out `NO_FLOW`."""
WHOLE_ONLY: Final = 2048
"""It carries a value that has the origin itself, and not one that only holds it in a part."""

Edge = tuple[int, int, str | None, str | None, int, Any]
"""Source, target, the key that it takes, the key that it puts, the bits above, and a note.

The note is the `Invocation` that it enters or leaves, or else the reason why it is `GUESSED`.
"""
Watcher = Callable[[Any, Thing], None]

_NO_THINGS = OPAQUE | BLURS


class Network:
    """Nodes are numbers. Node 0 stands for every constant, and has no edges."""

    def __init__(self, size: int) -> None:
        self.make = Things()
        self.out: list[list[Edge] | None] = [None] * size
        self.into: list[list[Edge] | None] = [None] * size
        self.things: list[list[Thing] | None] = [None] * size
        self.lost: list[tuple[int, Thing]] = []
        """The things that a node had no room for."""
        self._watchers: list[list[tuple[Watcher, Any]] | None] = [None] * size
        self._stored: dict[int, list[Thing]] = {}
        self._arrivals: list[tuple[int, Thing]] = []
        self._spread: list[int] = [0] * size
        """How many of each node's things its edges and watchers have seen."""

    @property
    def is_busy(self) -> bool:
        return bool(self._arrivals)

    def node(self) -> int:
        for column in (self.out, self.into, self.things, self._watchers):
            column.append(None)
        self._spread.append(0)
        return len(self.out) - 1

    def edge(
        self, source: int, target: int, take: str | None = None, put: str | None = None, bits: int = 0, note: Any = None
    ) -> None:
        if not source or not target:
            return
        edge = (source, target, take, put, bits, note)
        if (edges := self.out[source]) is None:
            self.out[source] = [edge]
        else:
            edges.append(edge)
        if (edges := self.into[target]) is None:
            self.into[target] = [edge]
        else:
            edges.append(edge)
        if not bits & _NO_THINGS:
            if seen := self._spread[source]:
                for thing in (self.things[source] or ())[:seen]:
                    self._pass(edge, thing)
            if target in self._stored:
                for thing in self._stored[target][:]:
                    if (found := self._before(edge, thing)) is not None:
                        self.store(source, found)

    def watch(self, node: int, watcher: Watcher, subject: Any) -> None:
        """Calls `watcher(subject, thing)` once for each thing that the node is, or comes to be."""
        if not node:
            return
        if (watchers := self._watchers[node]) is None:
            self._watchers[node] = [(watcher, subject)]
        else:
            watchers.append((watcher, subject))
        if seen := self._spread[node]:
            for thing in (self.things[node] or ())[:seen]:
                watcher(subject, thing)

    def add(self, node: int, thing: Thing) -> None:
        known = self.things[node]
        if known is None:
            if not node:
                return
            self.things[node] = [thing]
        elif thing in known:
            return
        elif len(known) < MAX_THINGS or thing.kind == FOREIGN or _has_room(known, thing):
            known.append(thing)
        else:
            self.lost.append((node, thing.core))
            self.add(node, self.make.foreign)
            return
        self._arrivals.append((node, thing))

    def may_be(self, node: int, thing: Thing) -> bool:
        return thing in (self.things[node] or ())

    def store(self, node: int, held: Thing) -> None:
        """The container at a node now holds a thing, and so does each value that the container came from."""
        pending = [(node, held)]
        while pending:
            node, held = pending.pop()
            stored = self._stored.setdefault(node, [])
            if len(stored) >= MAX_THINGS and held not in stored:
                self.lost.append((node, held.core))
                held = self.make.held(ANY_ITEM, self.make.foreign)
            if held in stored:
                continue
            stored.append(held)
            self.add(node, held)
            for edge in self.into[node] or ():
                if (found := self._before(edge, held)) is not None:
                    pending.append((edge[0], found))

    def spread(self) -> None:
        """Passes on every thing that has arrived somewhere, first come first served."""
        out, watchers, spread, add = self.out, self._watchers, self._spread, self.add
        while self._arrivals:
            arrivals, self._arrivals = self._arrivals, []
            for node, thing in arrivals:
                spread[node] += 1
                edges, watching = out[node], watchers[node]
                if edges:
                    for edge in edges[:]:
                        if edge[2] is None and edge[3] is None and not edge[4]:
                            add(edge[1], thing)
                        elif not edge[4] & _NO_THINGS:
                            self._pass(edge, thing)
                if watching:
                    for watcher, subject in watching[:]:
                        watcher(subject, thing)

    def _pass(self, edge: Edge, thing: Thing) -> None:
        _, target, take, put, bits, _ = edge
        if bits & FOREIGN_ONLY and thing.kind != FOREIGN:
            return
        moved = thing if take is None and put is None else self.make.moved(thing, take, put)
        if moved is None:
            return
        if not bits & MUTATES:
            self.add(target, moved)
        elif moved.kind == HELD:
            self.store(target, moved)

    def _before(self, edge: Edge, held: Thing) -> Thing | None:
        """What an edge's source holds, if its target came to hold this."""
        _, _, take, put, bits, _ = edge
        if bits & (BLURS | FOREIGN_ONLY | MUTATES | GUESSED) or (bits & OPAQUE and (take or " ")[0] != ANY_ITEM):
            return None
        if put is not None:
            if held.nesting < 2:
                return None
            held = held.subject
        return held if take is None else self.make.held(take, held)


def _has_room(known: list[Thing], thing: Thing) -> bool:
    return len(known) < MAX_HELD_THINGS and (thing.kind == HELD or (thing.kind == OUTSIDE and bool(thing.detail)))
