"""Calls into the project: which argument becomes which parameter, and what comes back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from callsite.facts import flow
from callsite.facts.definitions import DATA_KINDS, Passing
from callsite.facts.flow import ANY_ITEM, KEYWORD_SPREAD, SPREAD, Role, Style
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.linked import Linked
from callsite.features.flow.analysis.network import (
    BLURS,
    ENTERS,
    FOREIGN_ONLY,
    GUESSED,
    LEAVES,
    OPAQUE,
    SHARES,
    THINGS_ONLY,
    Edge,
)
from callsite.features.flow.analysis.program import Function, Place, Symbol
from callsite.features.flow.analysis.registry import SANITIZER, Slots
from callsite.features.flow.analysis.things import Thing

PLAINLY: Final = 0
"""The arguments are the parameters, and the call's receiver, if it has one, is the function's."""
UNBOUND: Final = 1
"""The first argument is the receiver."""
LOOSELY: Final = 2
"""Any argument may be any parameter."""

MAX_CALL_DEPTH: Final = 3
"""How many calls on behalf of others one may stand on, as when a callback takes a callback."""

Parameter = tuple[str, int, int]
Binding = tuple[int, str | None, int, str | None]
"""The argument's position, the part of it that is taken, the parameter, and the key under which it gets it."""


@dataclass(slots=True, eq=False)
class Call:
    """A call in the source, or one that the language or a library makes on its behalf."""

    result: int
    caller: Function
    at: int
    handler: int
    style: int = Style.IMPLICIT
    name: str = ""
    receiver: int = 0
    callee: int = 0
    arguments: Sequence[int] = ()
    labels: Sequence[str] = ()
    passing: int = PLAINLY
    done: dict[object, Invocation | None] | None = None
    """What has been linked to it, so that nothing is linked twice."""
    is_open: bool = False
    is_unbound: bool = False
    """Its site does not name all of its targets."""
    depth: int = 0
    """How many calls on behalf of others it stands on."""
    decider: int = 0
    """The node whose things decide its target, if that is not its callee or its receiver."""
    wrapped: Function | None = None
    """The function that it names, if that is run through its decorators."""

    @property
    def place(self) -> Place:
        return Place(self.caller.unit.path, self.at)

    def is_first(self, key: object) -> bool:
        if self.done is None:
            self.done = {}
        elif key in self.done:
            return False
        self.done[key] = None
        return True

    def label(self, position: int) -> str:
        return self.labels[position] if self.labels else ""

    def positions(self, slots: Slots) -> list[int]:
        """Where the arguments stand that are given in any of these slots."""
        if not slots:
            return []
        return [n for n in range(len(self.arguments)) if (self.label(n) or n) in slots]

    def again(self, receiver: int) -> Call:
        """The same call, on another receiver."""
        return replace(self, receiver=receiver, done=None, is_open=False, decider=self.callee or self.receiver)

    def after(self, binding: Call) -> Call:
        """The same call, with the receiver and the arguments that another has bound to its callee."""
        call = self.again(binding.receiver)
        given = [(each.label(n), node) for each in (binding, self) for n, node in enumerate(each.arguments)]
        call.arguments, call.labels = [node for _, node in given], [label for label, _ in given]
        call.style, call.depth = self.style & ~Style.METHOD, self.depth + 1
        return call

    def on_behalf(self, result: int, receiver: int = 0, arguments: Sequence[int] = (), passing: int = PLAINLY) -> Call:
        """Another call at the same place."""
        return Call(
            result, self.caller, self.at, self.handler, Style.IMPLICIT, self.name, receiver, 0, arguments, (), passing
        )


@dataclass(slots=True, eq=False)
class Invocation:
    """One call, and one function that it may run."""

    call: Call
    function: Function
    causes: list[Thing | None] = field(default_factory=list)
    """The callees or receivers that lead the call to this function. None stands for any."""
    arguments: dict[int, tuple[int, bool]] = field(default_factory=dict)
    """For each parameter, the position of its argument, and whether it is that argument and nothing else."""
    edges: list[Edge] = field(default_factory=list)
    decided_by: int = 0
    """The parameter of the caller whose things are its causes, if there is one."""


class Invoker:
    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._program, self._network, self._policy = linked.program, linked.network, linked.registry.policy

    def invoke(self, call: Call, function: Function, passing: int = PLAINLY, cause: Thing | None = None) -> None:
        passing = max(passing, call.passing)
        key = (function, passing)
        if not call.is_first(key):
            if call.done and (earlier := call.done[key]):
                earlier.causes.append(cause)
            return
        invocation = Invocation(call, function, [cause])
        assert call.done is not None
        call.done[key] = invocation
        function.invocations.append(invocation)
        edges, parameters = invocation.edges, function.parameters
        if passing != PLAINLY and function.receiver and not call.receiver and self._policy.receiver_is_argument:
            parameters = [("", Passing.POSITION, function.receiver), *parameters]
        elif function.receiver:
            edges.append(
                (call.receiver, function.receiver, None, None, ENTERS | self._receiver_bits(function), invocation)
            )
        for position, take, parameter, put in self._bindings(call, parameters, passing):
            is_whole = take is None and put is None and parameter not in invocation.arguments
            invocation.arguments[parameter] = (position, is_whole)
            bits = self._receiver_bits(function) if parameter == function.receiver else 0
            edges.append((call.arguments[position], parameter, take, put, ENTERS | bits, invocation))
        rule = self._linked.added_rule(function)
        if rule is not SANITIZER:
            edges.append((function.returned, call.result, None, None, LEAVES, invocation))
        edges.append((function.raised, call.handler, None, None, LEAVES | OPAQUE, invocation))
        for edge in edges:
            self._network.edge(*edge)
        if rule:
            self._linked.described_calls.append((call, rule))

    def _receiver_bits(self, function: Function) -> int:
        """A method takes its receiver to be any instance of its class, which spares following each of them there."""
        return FOREIGN_ONLY if function.owner and not function.role & Role.CLASS_RECEIVER else 0

    def _bindings(self, call: Call, parameters: list[Parameter], passing: int) -> Iterator[Binding]:
        if passing == LOOSELY:
            yield from _loose_bindings(call, parameters)
            return
        positional = [node for _, how, node in parameters if how in (Passing.EITHER, Passing.POSITION)]
        rest = next((node for _, how, node in parameters if how == Passing.REST), 0)
        spreads = (
            self._linked.registry.conventions.results_spread
            and len(call.arguments) == 1
            and self._is_result(call.arguments[0])
        )
        filled, is_placed = 0, True
        for position in range(len(call.arguments)):
            label = SPREAD if spreads and len(positional) > 1 else call.label(position)
            if label == SPREAD:
                takes_all = is_placed and filled == len(positional)
                yield from _spread_bindings(position, positional[filled:], rest, is_placed, takes_all)
                is_placed = False
            elif label:
                yield from _keyword_bindings(position, label, parameters)
            elif not is_placed:
                yield from ((position, None, node, None) for node in positional[filled:])
                yield position, None, rest, ANY_ITEM
            elif filled < len(positional):
                yield position, None, positional[filled], None
                filled += 1
            else:
                yield position, None, rest, flow.item(filled - len(positional))
                filled += 1

    def _is_result(self, node: int) -> bool:
        return node < len(self._program.operations) and self._program.operations[node][0] == flow.CALL

    def run_hooks(self, site: Call, instance: Thing, protocol: str) -> bool:
        """Runs the methods that the language calls when it does something to an instance. Tells if there are any."""
        found = False
        for name in self._linked.hooks.get(protocol, ()):
            for member in self._program.members(instance.subject, name, with_heirs=instance.kind == things.HEIR):
                if member.function:
                    self.invoke(site, member.function, PLAINLY, instance)
                    found = True
        return found

    def construct(self, call: Call, owner: Symbol) -> None:
        if not call.is_first(owner):
            return
        if not (call.style & Style.NEW or self._policy.calling_constructs):
            for argument in call.arguments:
                self._network.edge(argument, call.result)
            self._network.add(call.result, self._network.make.of(things.INSTANCE, owner))
            return
        instance = self._network.make.of(things.INSTANCE, owner)
        self._network.add(call.result, instance)
        self._linked.constructions.append((call, owner))
        inner = call.on_behalf(0, call.result, call.arguments, call.passing)
        inner.labels = call.labels
        for each in self._program.lineage(owner):
            if each.initializer:
                self.invoke(call.on_behalf(0, call.result), each.initializer)
        constructors = self._program.constructors(owner)
        if self._policy.overloads_by_count and call.passing != LOOSELY:
            constructors = [each for each in constructors if _takes(each, len(call.arguments))]
        for constructor in constructors:
            self.invoke(inner, constructor)
        if self._linked.hooks.get("allocate"):
            making = call.on_behalf(call.result, 0, call.arguments, call.passing)
            making.labels = call.labels
            self.run_hooks(making, instance, "allocate")
        if not constructors:
            self.fill_record(inner, owner)
            self.run_hooks(call.on_behalf(0, call.result), instance, "complete")

    def fill_record(self, call: Call, owner: Symbol) -> None:
        """A class with no constructor of its own puts its arguments into its fields, or hands them to a library."""
        linked, edge = self._linked, self._network.edge
        fields = [
            member for each in reversed(self._program.lineage(owner)) for members in each.members.values()
            for member in members if member.kind in DATA_KINDS and not member.function
        ]  # fmt: skip
        names = [member.name for member in fields]
        # Only an annotation makes a field of a record, so a class that has other variables may have any order.
        is_ordered = not self._program.embedded & {base.name for base in owner.bases} and len(names) >= len(
            call.arguments
        )
        for position, argument in enumerate(call.arguments):
            label = call.label(position)
            name = label or (names[position] if is_ordered and call.passing != LOOSELY else "")
            if name in self._program.embedded:
                edge(argument, call.receiver)
            elif name[:1] == ANY_ITEM:
                edge(argument, call.receiver, None, name)
            elif name in names:
                edge(argument, call.receiver, None, name, OPAQUE)
                linked.fields.store(argument, name, owner.clan)
                if not label and len(names) > len(call.arguments):
                    edge(argument, call.receiver, None, None, BLURS | GUESSED, "it may fill another field")
            else:
                edge(argument, call.receiver, None, None, BLURS | SHARES)
                edge(argument, call.receiver, None, flow.ANYWHERE, THINGS_ONLY)
        linked.records.append((call, owner))


def _takes(function: Function, count: int) -> bool:
    return len(function.parameters) == count or any(how == Passing.REST for _, how, _ in function.parameters)


def _loose_bindings(call: Call, parameters: list[Parameter]) -> Iterator[Binding]:
    """Binds every argument to every parameter, for a call whose order of arguments is not known."""
    for position in range(len(call.arguments)):
        take = ANY_ITEM if call.label(position) in (SPREAD, KEYWORD_SPREAD) else None
        for _, how, node in parameters:
            yield position, take, node, ANY_ITEM if how in (Passing.REST, Passing.KEYWORD_REST) else None


def _spread_bindings(
    position: int, unfilled: list[int], rest: int, is_placed: bool, rest_takes_all: bool
) -> Iterator[Binding]:
    """Binds the items of a spread argument. Their positions are known only if it `is_placed`."""
    for offset, node in enumerate(unfilled):
        yield position, flow.item(offset) if is_placed else ANY_ITEM, node, None
    key = None if rest_takes_all else ANY_ITEM
    yield position, key, rest, key


def _keyword_bindings(position: int, label: str, parameters: list[Parameter]) -> Iterator[Binding]:
    named = {name: node for name, how, node in parameters if how in (Passing.EITHER, Passing.KEYWORD)}
    rest = next((node for _, how, node in parameters if how == Passing.KEYWORD_REST), 0)
    if label == KEYWORD_SPREAD:
        yield from ((position, flow.item(name), node, None) for name, node in named.items())
        yield position, None, rest, None
    elif label in named:
        yield position, None, named[label], None
    elif label != flow.IN_FLIGHT:
        yield position, None, rest, flow.item(label)
