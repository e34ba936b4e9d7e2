"""Follows one source's value through a linked program.

A fact says that a value, or the part of it at a path of keys, has the source's origin. Facts go forwards along the
edges. A fact that a mutation made also goes backwards, to wherever the changed object came from, and from there
forwards to its other aliases. A function is followed once for each way in, and what comes out of it goes back only to
the calls that came in that way.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from callsite.facts import flow
from callsite.facts.flow import ANY_ITEM, ANYWHERE
from callsite.flow import network as bits
from callsite.flow import resources, things
from callsite.flow.invocations import Invocation
from callsite.flow.linked import Access, Doubt, Linked, Seed, Stop
from callsite.flow.network import Edge
from callsite.flow.program import Function, Place
from callsite.flow.shapes import ECHO
from callsite.flow.things import keys_match

MAX_KEYS = 4
"""How deep in an object a value is followed. Below that, the whole part is taken to have its origin."""
MAX_FACTS = 40_000
"""How many facts one search may make before it gives up."""
_DEEP = MAX_KEYS + 1
_STDERR = resources.named("STDERR")
_SPECIAL = bits.ENTERS | bits.LEAVES | bits.GUESSED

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
        self._linked, self._network, self._function_of = linked, linked.network, linked.program.function_of
        self._stops = (
            linked.stops | {node: [*linked.stops.get(node, ()), *more] for node, more in stops.items()}
            if stops
            else linked.stops
        )
        self._anywhere: dict[Function | None, Context] = {None: Context(None, {}, None)}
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
        is_complete = self._drain()
        # Guesses can only turn NO_FLOW into UNKNOWN, which one doubt has done already.
        if is_complete and not self._doubts:
            self._is_guessing = True
            for fact in self._guessed:
                self._add(fact)
            is_complete = self._drain()
        if not is_complete:
            self._doubts[
                Doubt(seeds[0].place, f"it spreads to more than {MAX_FACTS:,} values, the limit of a search")
            ] = None
        hits = {access: self._trail(fact, access) for access, fact in self._hits.items()}
        return Outcome(hits, self._guesses, list(self._doubts), self._crossings)

    def _start(self, seed: Seed) -> None:
        context, guess = self._anywhere[None], Doubt(seed.place, seed.guess) if seed.guess else None
        if seed.within:
            caller = Fact(context, 0, (), 0, False, None, None, None)
            context = Context(seed.within.function, {}, None)
            context.callers.append((caller, seed.within))
        self._add(Fact(context, seed.node, (), 0, False, guess, None, None, seed.place))

    def _add(self, fact: Fact) -> None:
        key = fact[:5]
        if key in self._seen or not fact.node:
            return
        if fact.guess and not self._is_guessing:
            self._guessed.append(fact)
        else:
            self._seen.add(key)
            self._queue.append(fact)

    def _drain(self) -> bool:
        queue, out, into = self._queue, self._network.out, self._network.into
        while queue:
            if len(self._seen) > MAX_FACTS or (self._is_guessing and self._doubts):
                return len(self._seen) <= MAX_FACTS
            fact = queue.popleft()
            node = fact.node
            if node in self._stops:
                self._arrive(fact)
            if fact.backwards or fact.depth:
                for edge in into[node] or ():
                    self._backwards(fact, edge)
            for edge in out[node] or ():
                if not edge[4] & (bits.LEAVES | bits.THINGS_ONLY):
                    self._forwards(fact, edge)
            function = self._function_of[node]
            if function and (node in (function.returned, function.raised) or (fact.backwards and self._is_input(node))):
                self._leave(fact, function)
            elif fact.backwards and node in self._linked.shared and fact.path[:1] != (flow.THROWN_IN,):
                self._doubt(fact, self._linked.shared[node])
        return True

    def _is_input(self, node: int) -> bool:
        operations = self._linked.program.operations
        return node < len(operations) and operations[node][0] == flow.INPUT

    # One step

    def _forwards(self, fact: Fact, edge: Edge, caller: Fact | None = None) -> None:
        """With `caller`, the fact is leaving a function that the caller went into."""
        source, target, take, put, marks, note = edge
        path, depth, guess = fact.path, fact.depth, (caller and caller.guess) or fact.guess
        if marks & bits.BLURS:
            if path and marks & bits.WHOLE_ONLY:
                return
            guess = guess or self._hidden(fact, marks)
            path, depth = (), 0
        elif take is not None:
            if not path:
                if marks & bits.PARTS_ONLY:
                    return
            elif keys_match(take, path[0]) or (path[0] == ECHO and take[0] != "<"):
                path, depth = path[1:], depth if depth == _DEEP else max(depth - 1, 0)
            elif (
                take[0] == ANY_ITEM and path[0][0] not in (ANY_ITEM, "<") and self._linked.registry.policy.hides_fields
            ):
                guess = guess or self._guess(target, fact, f"an item of an object may be its field `{path[0]}`")
                path, depth = (), 0
            else:
                return
        if put is not None:
            path, depth = () if put == ANYWHERE else (put, *path), depth and min(depth + 1, _DEEP)
        if marks & bits.GUESSED and not guess:
            guess = self._guess(target, fact, note)
        self._move(fact, source, target, path, depth, bool(marks & bits.MUTATES), guess, edge, caller)

    def _backwards(self, fact: Fact, edge: Edge, caller: Fact | None = None) -> None:
        source, target, take, put, marks, note = edge
        path, depth, guess = fact.path, fact.depth, (caller and caller.guess) or fact.guess
        if marks & bits.THINGS_ONLY or (marks & bits.ENTERS and caller is None and not self._is_leaving):
            return
        if marks & bits.BLURS:
            if not marks & bits.SHARES or not fact.backwards:
                return
            path, depth = (), _DEEP
            guess = guess or self._guess(target, fact, "the object that is changed may be part of this call's input")
        elif put is not None:
            if not depth or (path and not keys_match(put, path[0]) and put != ANYWHERE):
                return
            path, depth = path[1:], depth if depth == _DEEP else depth - 1
        elif (not fact.backwards and not (marks & bits.MUTATES and depth)) or (marks & bits.MUTATES and not depth):
            return
        if take is not None:
            path, depth = (take, *path), min(depth + 1, _DEEP)
        if marks & bits.GUESSED and not guess:
            guess = self._guess(target, fact, note)
        self._move(fact, target, source, path, depth, True, guess, edge, caller)

    _is_leaving = False

    def _move(
        self, fact: Fact, start: int, end: int, path: Path, depth: int, backwards: bool, guess: Doubt | None,
        edge: Edge, caller: Fact | None,
    ) -> None:  # fmt: skip
        if len(path) > MAX_KEYS:
            path, depth = path[:MAX_KEYS], _DEEP if depth >= MAX_KEYS else depth
            guess = guess or self._guess(end, fact, f"it lies more than {MAX_KEYS} keys deep in an object")
        marks, context = edge[4], fact.context
        if caller is not None:
            self._add(Fact(caller.context, end, path, depth, backwards, guess, caller, fact))
        elif marks & (bits.ENTERS | bits.LEAVES) and not self._is_leaving:
            self._enter(
                fact._replace(guess=guess) if guess is not fact.guess else fact, edge[5], end, path, depth, backwards
            )
        else:
            if self._is_leaving:
                context = self._context_in_caller(fact, edge[5])
            elif self._function_of[start] is not self._function_of[end]:
                inner = self._function_of[end]
                context = context if inner and inner.is_within(context.function) else self._anywhere[None]
            self._add(Fact(context, end, path, depth, backwards, guess, fact, None))

    def _hidden(self, fact: Fact, marks: int) -> Doubt | None:
        """Why a value that is made from an object may not show the part that has the origin."""
        if any(key[0] == "<" for key in fact.path):
            return self._guess(fact.node, fact, "what was thrown, or sent in, may show there")
        fields = [key for key in fact.path if key[0] != ANY_ITEM]
        if not fields or marks & bits.REVEALS or not self._linked.registry.policy.hides_fields:
            return None
        found = (thing.core for thing in self._network.things[fact.node] or ())
        if any(each.kind in things.INSTANCES and not self._linked.program.constructors(each.subject) for each in found):
            return None
        return self._guess(fact.node, fact, f"an object that has it in the field `{fields[0]}` is used as a whole")

    def _guess(self, node: int, fact: Fact, reason: str) -> Doubt:
        return Doubt(self._linked.program.place(node) or self._last_place(fact), reason)

    def _last_place(self, fact: Fact) -> Place:
        while not (found := fact.place or self._linked.program.place(fact.node)):
            fact = fact.inner or fact.previous or fact.context.callers[0][0]
        return found

    # Calls

    def _enter(self, caller: Fact, invocation: Invocation, node: int, path: Path, depth: int, backwards: bool) -> None:
        function, outer = invocation.function, caller.context
        if not self._may_run(outer, invocation):
            return
        if caller.guess and not self._is_guessing:
            self._guessed.append(caller)
            return
        if not caller.guess and not backwards:
            self._crossings[invocation, node] = None
        arguments = invocation.arguments
        given = {
            each: outer.given.get(self._sole_origin(argument), argument)
            for each in function.dispatching
            if each in arguments and arguments[each][1]
            for argument in (invocation.call.arguments[arguments[each][0]],)
        }
        wrapped = invocation.call.wrapped or outer.wrapped
        wrapped = wrapped if wrapped is not function and function.parent and function.parent.parent else None
        key = (node, path, depth, backwards, wrapped, *given.values())
        context = self._contexts.get(key)
        if context is None:
            context = self._contexts[key] = Context(function, given, wrapped)
            self._add(Fact(context, node, path, depth, backwards, caller.guess, None, None))
        context.callers.append((caller, invocation))
        for leaving in context.exits[:]:
            self._return(leaving, caller, invocation)

    def _sole_origin(self, node: int) -> int:
        origins = self._linked.origins(node)
        return origins[0] if origins and len(origins) == 1 else node

    def _may_run(self, context: Context, invocation: Invocation) -> bool:
        """Whether this way into the caller can lead a call to this one of its targets."""
        wrapped, call = context.wrapped, invocation.call
        if wrapped and invocation.function.is_decorated and invocation.function is not wrapped and not call.wrapped:
            if any(other and other.function is wrapped for other in (call.done or {}).values()):
                return False
        if invocation.decided_by not in context.given:
            return True
        found = self._network.things[context.given[invocation.decided_by]]
        return not found or any(thing in invocation.causes or thing.kind == things.FOREIGN for thing in found)

    def _leave(self, fact: Fact, function: Function) -> None:
        """The fact is at a result, at what is thrown, or at a parameter whose object was changed."""
        context = fact.context
        if context.function is function:
            context.exits.append(fact)
            for caller, invocation in context.callers[:]:
                self._return(fact, caller, invocation)
            return
        self._is_leaving = True
        for edge in self._ways_out(fact.node, function):
            wrapped = edge[5].call.wrapped
            if not (context.wrapped and wrapped and wrapped is not context.wrapped):
                self._cross(fact, edge, None)
        self._is_leaving = False
        is_thrown = fact.node == function.raised
        if is_thrown and fact.path[:1] == (ECHO,):
            return
        if function.unknown_callers:
            what = (
                "thrown by"
                if is_thrown
                else "returned by"
                if fact.node == function.returned
                else "left in an argument of"
            )
            reason = f"it is {what} `{function.name or 'a function'}`, and {function.unknown_callers}"
            self._doubt(fact, Doubt(self._last_place(fact), reason))
        elif is_thrown and (function.is_root or function.parent is None):
            self._guesses.setdefault(_STDERR, Doubt(self._last_place(fact), "it is thrown, and nothing may catch it"))

    def _ways_out(self, node: int, function: Function) -> Iterator[Edge]:
        if node in (function.returned, function.raised):
            return (edge for edge in self._network.out[node] or () if edge[4] & bits.LEAVES)
        return (edge for edge in self._network.into[node] or () if edge[4] & bits.ENTERS)

    def _return(self, fact: Fact, caller: Fact, invocation: Invocation) -> None:
        for edge in invocation.edges:
            if edge[0 if edge[4] & bits.LEAVES else 1] == fact.node:
                self._cross(fact, edge, caller)

    def _cross(self, fact: Fact, edge: Edge, caller: Fact | None) -> None:
        if edge[4] & bits.ENTERS:
            self._backwards(fact, edge, caller)
            return
        self._forwards(fact, edge, caller)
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
        self._doubts[doubt] = None
        if fact.guess:
            self._doubts[fact.guess] = None

    def _trail(self, last: Fact, sink: Access) -> list[Place]:
        """The places from the source to a sink, one for each line in a row."""
        places = [sink.place]
        pending: list[tuple[Fact | Place, bool]] = [(last, True)]
        while pending:
            fact, is_outermost = pending.pop()
            place = fact if isinstance(fact, Place) else fact.place or self._linked.program.place(fact.node)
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
    return place.path, flow.line_and_column(place.at)[0]
