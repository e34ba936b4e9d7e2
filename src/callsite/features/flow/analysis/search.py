"""Follows one source's value through a linked program.

A fact says that a value, or the part of it at a path of keys, has the source's origin. Facts go forwards along the
edges. A fact that a mutation made also goes backwards, to wherever the changed object came from, and from there
forwards to its other aliases. A function is followed once for each way in, and what comes out of it goes back only to
the calls that came in that way.

Sure facts come first. Those that rest on a guess can only turn NO_FLOW into UNKNOWN, so they are followed last, and
only until the value is first lost from sight.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM, ANYWHERE
from callsite.features.flow.analysis import resources, things
from callsite.features.flow.analysis.invocations import Invocation
from callsite.features.flow.analysis.linked import Access, Doubt, Linked, Seed, Stop
from callsite.features.flow.analysis.network import (
    BLURS,
    ENTERS,
    GUESSED,
    LEAVES,
    MUTATES,
    PARTS_ONLY,
    REVEALS,
    SHARES,
    THINGS_ONLY,
    WHOLE_ONLY,
    Edge,
)
from callsite.features.flow.analysis.program import Function, Place
from callsite.features.flow.analysis.shapes import ECHO
from callsite.features.flow.analysis.things import keys_match
from callsite.features.flow.analysis.trails import Context, Fact, Path, last_place, trail

MAX_KEYS = 4
"""How deep in an object a value is followed. Below that, the whole part is taken to have its origin."""
MAX_FACTS = 60_000
"""How many facts one search may make before it gives up."""
MAX_FACTS_IN_DOUBT = 12_000
"""The same, once NO_FLOW is out of the question."""
_DEEP = MAX_KEYS + 1
_STDERR = resources.named("STDERR")


class Outcome(NamedTuple):
    """All that a search came to."""

    hits: dict[Access, list[Place]]
    """The sinks that it reached, each with a shortest way there."""
    guesses: dict[str, Doubt]
    """The resources that it may reach."""
    doubts: list[Doubt]
    crossings: dict[tuple[Invocation, int], None]
    """The calls that it went through, each with the parameter that it entered, or 0 for the result."""


def search(linked: Linked, seeds: Iterable[Seed], stops: dict[int, list[Stop]] | None = None) -> Outcome:
    """`stops` are more sinks than the program's own."""
    return _Search(linked, stops or {}).run(list(seeds))


class _Search:
    def __init__(self, linked: Linked, stops: dict[int, list[Stop]]) -> None:
        self._linked, self._network, self._program = linked, linked.network, linked.program
        self._hides_fields = linked.registry.policy.hides_fields
        self._stops = linked.stops | {node: [*linked.stops.get(node, ()), *more] for node, more in stops.items()}
        self._everywhere = Context(None, {}, None)
        self._anywhere: dict[Function | None, Context] = {None: self._everywhere}
        self._contexts: dict[tuple[Any, ...], Context] = {}
        self._seen: set[tuple[Context, int, Path, int, bool]] = set()
        self._queue: deque[Fact] = deque()
        self._guessed: list[Fact] = []
        self._is_guessing = False
        self._hits: dict[Access, Fact] = {}
        self._guesses: dict[str, Doubt] = {}
        self._doubts: dict[Doubt, None] = {}
        self._crossings: dict[tuple[Invocation, int], None] = {}

    def run(self, seeds: list[Seed]) -> Outcome:
        for seed in seeds:
            self._start(seed)
        self._drain()
        doubts = list(self._doubts)
        if not self._queue and not doubts:
            self._is_guessing = True
            for fact in self._guessed:
                self._add(fact)
            self._drain()
            doubts = list(self._doubts)
        if self._queue and not (self._is_guessing and doubts):
            doubts.insert(0, Doubt(seeds[0].place, "it spreads to more values than one search follows"))
        hits = {access: trail(self._program, fact, access.place) for access, fact in self._hits.items()}
        return Outcome(hits, self._guesses, doubts, self._crossings)

    def _start(self, seed: Seed) -> None:
        context, guess = self._everywhere, Doubt(seed.place, seed.guess) if seed.guess else None
        if seed.within:
            caller = Fact(context, 0, (), 0, False, None, None, None)
            context = Context(seed.within.function, {}, None)
            context.callers.append((caller, seed.within))
        self._add(Fact(context, seed.node, (), 0, False, guess, None, None, seed.place))

    def _add(self, fact: Fact) -> None:
        key = fact[:5]
        if key in self._seen or not fact.node or (self._everywhere, *key[1:]) in self._seen:
            return
        if fact.guess and not self._is_guessing:
            self._guessed.append(fact)
        else:
            self._seen.add(key)
            self._queue.append(fact)

    def _follow_edges(self, fact: Fact) -> None:
        ignored = THINGS_ONLY | (GUESSED if self._doubts else 0)
        if fact.backwards or fact.depth:
            for edge in self._network.into[fact.node] or ():
                if not edge[4] & (ignored | ENTERS):
                    self._backwards(fact, edge)
        for edge in self._network.out[fact.node] or ():
            if not edge[4] & (ignored | LEAVES):
                self._forwards(fact, edge)

    def _drain(self) -> None:
        queue, doubts = self._queue, self._doubts
        while queue:
            if len(self._seen) > (MAX_FACTS_IN_DOUBT if doubts else MAX_FACTS) or (self._is_guessing and doubts):
                return
            fact = queue.popleft()
            node = fact.node
            if node in self._stops:
                self._arrive(fact)
            self._follow_edges(fact)
            function = self._program.function_of[node]
            is_input = fact.backwards and self._linked.tag(node) == flow.INPUT
            if function and (is_input or node in (function.returned, function.raised)):
                self._leave(fact, function)
            elif fact.backwards and node in self._linked.shared and fact.path[:1] != (flow.THROWN_IN,):
                self._doubt(fact, self._linked.shared[node])

    # One step. With `caller`, the fact is leaving a function that the caller went into. If it `escapes`, it is leaving
    # one that it did not come into by a call.

    def _forwards(self, fact: Fact, edge: Edge, caller: Fact | None = None, escapes: bool = False) -> None:
        _, target, take, put, marks, note = edge
        path, depth, reason = fact.path, fact.depth, note if marks & GUESSED else None
        if marks & BLURS:
            if path:
                if marks & WHOLE_ONLY:
                    return
                reason = reason or self._hidden(fact, marks)
            path, depth = (), 0
        elif take is not None:
            if not path:
                if marks & PARTS_ONLY:
                    return
            elif keys_match(take, first := path[0]) or (first == ECHO and take[0] != "<"):
                path, depth = path[1:], depth if depth == _DEEP else max(depth - 1, 0)
            elif take[0] == ANY_ITEM and first[0] not in (ANY_ITEM, "<") and self._hides_fields:
                path, depth, reason = (), 0, f"an item of an object may be its field `{first}`"
            else:
                return
        if put is not None:
            path, depth = () if put == ANYWHERE else (put, *path), depth and min(depth + 1, _DEEP)
        self._move(fact, edge, target, path, depth, bool(marks & MUTATES), reason, caller, escapes)

    def _backwards(self, fact: Fact, edge: Edge, caller: Fact | None = None, escapes: bool = False) -> None:
        source, _, take, put, marks, note = edge
        path, depth, reason = fact.path, fact.depth, note if marks & GUESSED else None
        if marks & BLURS:
            if not marks & SHARES or not fact.backwards:
                return
            path, depth, reason = (), _DEEP, "the object that is changed may be part of this call's input"
        elif put is not None:
            if not depth or (path and not keys_match(put, path[0]) and put != ANYWHERE):
                return
            path, depth = path[1:], depth if depth == _DEEP else depth - 1
        elif not (depth if marks & MUTATES else fact.backwards):
            return
        if take is not None:
            path, depth = (take, *path), min(depth + 1, _DEEP)
        self._move(fact, edge, source, path, depth, True, reason, caller, escapes)

    def _move(
        self, fact: Fact, edge: Edge, end: int, path: Path, depth: int, backwards: bool, reason: str | None,
        caller: Fact | None, escapes: bool,
    ) -> None:  # fmt: skip
        if len(path) > MAX_KEYS:
            path, depth = path[:MAX_KEYS], _DEEP if depth >= MAX_KEYS else depth
            reason = reason or f"it lies more than {MAX_KEYS} keys deep in an object"
        guess, context = (caller and caller.guess) or fact.guess, fact.context
        if reason and not guess:
            if self._doubts:
                return
            guess = Doubt(self._program.place(end) or last_place(self._program, fact), reason)
        if caller is not None:
            self._add(Fact(caller.context, end, path, depth, backwards, guess, caller, fact))
        elif escapes:
            self._add(Fact(self._context_in_caller(fact, edge[5]), end, path, depth, backwards, guess, fact, None))
        elif edge[4] & (ENTERS | LEAVES):
            self._enter(fact, edge[5], end, path, depth, backwards, guess)
        else:
            inner = self._program.function_of[end]
            if inner is not self._program.function_of[fact.node] and not (inner and inner.is_within(context.function)):
                context = self._everywhere
            self._add(Fact(context, end, path, depth, backwards, guess, fact, None))

    def _hidden(self, fact: Fact, marks: int) -> str | None:
        """Why a value that is made from an object may not show the part that has the origin."""
        if any(key[0] == "<" for key in fact.path):
            return "what was thrown, or sent in, may show there"
        fields = [key for key in fact.path if key[0] != ANY_ITEM]
        if not fields or marks & REVEALS or not self._hides_fields:
            return None
        for thing in self._network.things[fact.node] or ():
            owner = thing.core.subject if thing.core.kind in things.INSTANCES else None
            if owner and not self._program.constructors(owner) and self._program.members(owner, fields[0]):
                return None
        return f"an object that has it in the field `{fields[0]}` is used as a whole"

    # Calls

    def _enter(
        self, caller: Fact, invocation: Invocation, node: int, path: Path, depth: int, backwards: bool,
        guess: Doubt | None,
    ) -> None:  # fmt: skip
        function, outer = invocation.function, caller.context
        if not self._may_run(outer, invocation):
            return
        if guess and not self._is_guessing:
            self._guessed.append(Fact(self._everywhere, node, path, depth, backwards, guess, caller, None))
            return
        if not guess and not backwards:
            self._crossings[invocation, node] = None
        given = {}
        for parameter in function.dispatching:
            position, is_whole = invocation.arguments.get(parameter, (0, False))
            if is_whole:
                argument = invocation.call.arguments[position]
                given[parameter] = outer.given.get(self._linked.sole_origin(argument), argument)
        wrapped = invocation.call.wrapped or outer.wrapped
        wrapped = wrapped if wrapped is not function and function.parent and function.parent.parent else None
        key = (node, path, depth, backwards, wrapped, *given.items())
        context = self._contexts.get(key)
        if context is None:
            context = self._contexts[key] = Context(function, given, wrapped)
            self._add(Fact(context, node, path, depth, backwards, guess, None, None))
        context.callers.append((caller, invocation))
        for leaving in context.exits[:]:
            self._return(leaving, caller, invocation)

    def _may_run(self, context: Context, invocation: Invocation) -> bool:
        """Whether this way into the caller can lead a call to this one of its targets."""
        wrapped, call = context.wrapped, invocation.call
        is_other = wrapped and invocation.function.is_decorated and invocation.function is not wrapped
        if (
            is_other
            and not call.wrapped
            and any(each and each.function is wrapped for each in (call.done or {}).values())
        ):
            return False
        if invocation.decided_by not in context.given:
            return True
        found = self._network.things[context.given[invocation.decided_by]]
        return not found or any(thing in invocation.causes or thing.kind == things.FOREIGN for thing in found)

    def _leave(self, fact: Fact, function: Function) -> None:
        """The fact is at a result, at what is thrown, or at a parameter whose object was changed."""
        context, node = fact.context, fact.node
        if context.function is function:
            context.exits.append(fact)
            for caller, invocation in context.callers[:]:
                self._return(fact, caller, invocation)
            return
        is_result, is_thrown = node == function.returned, node == function.raised
        edges, mark = (self._network.out, LEAVES) if is_result or is_thrown else (self._network.into, ENTERS)
        for edge in edges[node] or ():
            if edge[4] & mark and (not context.wrapped or edge[5].call.wrapped in (None, context.wrapped)):
                self._cross(fact, edge, None)
        if is_thrown and fact.path[:1] == (ECHO,):
            return
        if function.unknown_callers:
            what = "thrown by" if is_thrown else "returned by" if is_result else "left in an argument of"
            reason = f"it is {what} `{function.name or 'a function'}`, and {function.unknown_callers}"
            self._doubt(fact, Doubt(last_place(self._program, fact), reason))
        elif is_thrown and (function.is_root or function.parent is None):
            place = last_place(self._program, fact)
            self._guesses.setdefault(_STDERR, Doubt(place, "it is thrown, and nothing may catch it"))

    def _return(self, fact: Fact, caller: Fact, invocation: Invocation) -> None:
        for edge in invocation.edges:
            if edge[0 if edge[4] & LEAVES else 1] == fact.node:
                self._cross(fact, edge, caller)

    def _cross(self, fact: Fact, edge: Edge, caller: Fact | None) -> None:
        if edge[4] & ENTERS:
            self._backwards(fact, edge, caller, caller is None)
            return
        self._forwards(fact, edge, caller, caller is None)
        if not self._is_guessing and fact.node == edge[5].function.returned:
            self._crossings[edge[5], 0] = None

    def _context_in_caller(self, fact: Fact, invocation: Invocation) -> Context:
        call, function, context = invocation.call, invocation.function, fact.context
        if context.function and call.caller.is_within(context.function) and self._is_made_here(invocation):
            return context
        is_wrapper = call.caller.parent and call.caller.parent.parent and not call.wrapped
        wrapped = (function if function.is_decorated else context.wrapped) if is_wrapper else None
        if wrapped not in self._anywhere:
            self._anywhere[wrapped] = Context(None, {}, wrapped)
        return self._anywhere[wrapped]

    def _is_made_here(self, invocation: Invocation) -> bool:
        """Whether a closure is called by the very run of its enclosing function that made it."""
        call, value = invocation.call, invocation.function.value
        return value in (self._linked.origins(call.decider or call.callee) or ())

    # Ends

    def _arrive(self, fact: Fact) -> None:
        for end, reason, objects_only in self._stops[fact.node]:
            if objects_only and not (fact.path and self._is_member(fact.path[0])):
                continue
            if isinstance(end, Doubt):
                self._doubt(fact, end)
            elif guess := fact.guess or (Doubt(end.place, reason) if reason else None):
                self._guesses.setdefault(end.resource, guess)
            else:
                self._hits.setdefault(end, fact)

    def _is_member(self, key: str) -> bool:
        if key[0] == ANY_ITEM:
            return self._linked.registry.policy.members_are_items and key[1:] in self._linked.stored_names
        return True

    def _doubt(self, fact: Fact, doubt: Doubt) -> None:
        if fact.guess:
            self._doubts[fact.guess] = None
        self._doubts[doubt] = None
