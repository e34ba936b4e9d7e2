"""A program while its values are being linked, and afterwards: the network, and where it meets the outside world."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from callsite.facts import flow
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.network import BLURS, GUESSED, MUTATES, OPAQUE, THINGS_ONLY, Network
from callsite.features.flow.analysis.program import Function, Place, Program, Symbol, descendants
from callsite.features.flow.analysis.registry import Registry, Rule
from callsite.features.flow.analysis.things import Thing

if TYPE_CHECKING:
    from callsite.features.flow.analysis.invocations import Call, Invocation

MAX_ORIGINS = 40
"""How many values are looked at to learn where one comes from."""
_NAMESAKE = "a value is stored in a field named `{}`, and read from one whose owner is not known"


class Access(NamedTuple):
    """A site that reads or writes a resource."""

    resource: str
    writes: bool
    function: Function
    at: int
    name: str

    @property
    def place(self) -> Place:
        return Place(self.function.unit.path, self.at)


class Doubt(NamedTuple):
    """A place where a value may go on in a way that is not followed."""

    place: Place
    reason: str


class Seed(NamedTuple):
    """Where a source's value first appears."""

    node: int
    place: Place
    guess: str | None = None
    """Why it may not be there."""
    within: Invocation | None = None
    """The one call of the node's function for which it is there."""


class Stop(NamedTuple):
    """What a value at some node has come to."""

    end: Access | Doubt
    guess: str | None = None
    objects_only: bool = False
    """It concerns only an object that has the value in a field, and not the value itself."""


class Fields:
    """One node for all that is ever stored in the fields of a name, whichever object they belong to.

    Values are followed object by object. These nodes stand in where the object that is read is not known.
    """

    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._nodes: dict[tuple[str, int], int] = {}

    def store(self, value: int, name: str, clan: int) -> None:
        """`clan` is that of the field's class, or 0 if that is not known."""
        if value:
            self._linked.network.edge(value, self.node(name, clan))

    def offer_things(self, name: str, clan: int, target: int) -> None:
        for key in (clan, 0) if clan else (-1,):
            self._linked.network.edge(self.node(name, key), target, None, None, THINGS_ONLY)

    def offer_values(self, name: str, clan: int, target: int) -> None:
        edge = self._linked.network.edge
        if clan:
            edge(self.node(name, clan), target, None, None, OPAQUE)
        edge(self.node(name, 0 if clan else -1), target, None, None, OPAQUE | GUESSED, _NAMESAKE.format(name))

    def is_stored(self, name: str, clan: int) -> bool:
        return bool(self._linked.network.into[self.node(name, clan)])

    def node(self, name: str, clan: int) -> int:
        """Clan -1 gathers all the others."""
        node = self._nodes.get((name, clan))
        if node is None:
            node = self._nodes[name, clan] = self._linked.node(None)
            if clan != -1:
                self._linked.network.edge(node, self.node(name, -1))
        return node


class Linked:
    def __init__(self, program: Program, registry: Registry) -> None:
        self.program, self.registry = program, registry
        self.network = Network(len(program.operations))
        self.fields = Fields(self)
        self.hooks = {
            protocol: defined for protocol, names in registry.protocols.items()
            if (defined := [name for name in names if name in program.methods])
        }  # fmt: skip
        """The registry's protocols, cut down to the methods that the project has."""
        self.accesses: dict[Access, None] = {}
        self.seeds: dict[str, list[Seed]] = {}
        self.stops: dict[int, list[Stop]] = {}
        self.shared: dict[int, Doubt] = {}
        """The nodes whose objects are also in the hands of code that is not followed."""
        self.library_calls: list[tuple[str, Call]] = []
        self.described_calls: list[tuple[Call, Rule]] = []
        """The calls of project functions that the settings have a rule for."""
        self.records: list[tuple[Call, Symbol]] = []
        """The constructions that run no constructor of the project."""
        self.constructions: list[tuple[Call, Symbol]] = []
        self.open_calls: list[Call] = []
        self.stored_names: set[str] = set()
        """The names of all members that are assigned to."""
        self._inputs_named: dict[str, int] = {}
        self._inputs_of: dict[Symbol, int] = {}
        self._reflected: set[Symbol] = set()
        self._variables_of: dict[Symbol, int] = {}
        self.exposed: dict[Symbol, str] = {}
        """The classes whose methods code that is not followed may call."""

    def node(self, function: Function | None) -> int:
        self.program.function_of.append(function)
        return self.network.node()

    def read(self, access: Access, node: int, within: Invocation | None = None) -> None:
        self.accesses[access] = None
        self.seeds.setdefault(access.resource, []).append(Seed(node, access.place, None, within))

    def write(self, access: Access, node: int, guess: str | None = None) -> None:
        self.accesses[access] = None
        self.stop(node, Stop(access, guess))

    def stop(self, node: int, stop: Stop) -> None:
        if node:
            self.stops.setdefault(node, []).append(stop)

    def fill(self, value: int, target: int) -> None:
        """The target comes to hold the value, in a part that is not known."""
        self.network.edge(value, target, None, None, BLURS | MUTATES)

    def items(self, container: int, function: Function) -> int:
        node = self.node(function)
        self.network.edge(container, node, flow.ANY_ITEM)
        return node

    def inputs_named(self, name: str) -> int:
        """A node that leads to each parameter of each method of a name."""
        if name not in self._inputs_named:
            self._inputs_named[name] = self.node(None)
            for method in self.program.methods[name]:
                for _, _, parameter in method.parameters:
                    self.network.edge(self._inputs_named[name], parameter, None, None, BLURS)
        return self._inputs_named[name]

    def inputs_of(self, owner: Symbol) -> int:
        """A node that leads to each parameter of each method that an instance of a class may have."""
        if owner not in self._inputs_of:
            self._inputs_of[owner] = self.node(None)
            for method in self._methods_below(owner):
                if not method.role & flow.Role.CONSTRUCTOR:
                    for _, _, parameter in method.parameters:
                        self.network.edge(self._inputs_of[owner], parameter, None, None, BLURS)
        return self._inputs_of[owner]

    def _methods_below(self, owner: Symbol) -> list[Function]:
        classes = dict.fromkeys(each for heir in descendants([owner], "heirs") for each in self.program.lineage(heir))
        members = (member for each in classes for group in each.members.values() for member in group)
        return [member.function for member in members if member.function]

    def lose_methods(self, owner: Symbol, reason: str) -> None:
        if owner not in self._reflected:
            self._reflected.add(owner)
            for method in self._methods_below(owner):
                self.lose_function(method, reason)

    def expose_variables(self, owner: Symbol, target: int) -> None:
        """Any variable of a class or a module may be read into a node."""
        if owner not in self._variables_of:
            self._variables_of[owner] = self.node(None)
            members = (
                member for each in self.program.lineage(owner) for group in each.members.values() for member in group
            )
            for node in (node for member in members for node in self.program.variables.get(member, ())):
                self.network.edge(node, self._variables_of[owner], None, None, OPAQUE)
        reason = f"any variable of `{owner.name}` may be read here"
        self.network.edge(self._variables_of[owner], target, None, None, BLURS | GUESSED, reason)

    def root(self, function: Function) -> None:
        """Callers that are not known may give a function anything."""
        if not function.is_root:
            function.is_root = True
            for node in (function.receiver, *(parameter[2] for parameter in function.parameters)):
                self.network.add(node, self.network.make.foreign)

    def lose(self, thing: Thing, reason: str) -> None:
        """Code that is not followed has a thing, and may call it."""
        thing = thing.core
        if thing.kind == things.PARTIAL:
            self.lose(thing.detail, reason)
            for argument in thing.subject.arguments:
                self.stop(argument, Stop(Doubt(thing.subject.place, f"it is bound to a function, and {reason}")))
        elif thing.kind in things.FUNCTIONS:
            self.lose_function(thing.subject, reason)
        elif thing.kind in (things.CLASS, *things.INSTANCES):
            self.exposed.setdefault(thing.subject, reason)
            if thing.kind == things.CLASS:
                for constructor in self.program.constructors(thing.subject):
                    self.lose_function(constructor, reason)
        elif thing.kind == things.MODULE:
            for members in thing.subject.members.values():
                for member in members:
                    if member.function:
                        self.lose_function(member.function, reason)

    def lose_to(self, reason: str, thing: Thing) -> None:
        """`lose`, as a watcher."""
        self.lose(thing, reason)

    def lose_function(self, function: Function, reason: str) -> None:
        function.unknown_callers = function.unknown_callers or reason
        self.root(function)

    def added_rule(self, function: Function) -> Rule | None:
        """The rule that the settings give a function, by its selector or by the end of its dotted name."""
        if not self.registry.additions or function.symbol is None:
            return None
        path, name = function.unit.path, function.symbol.qualified_name
        folder, module = path.rpartition("/")[0], re.sub(r"(/__init__|/index|/mod)?\.\w+$", "", path)
        dotted = [f".{prefix}.{name}".replace("/", ".") for prefix in (module, folder)]
        for written, rule in self.registry.additions.items():
            if written == f"symbol:{path}#{name}" or any(each.endswith(f".{written}") for each in dotted):
                return rule if rule.reads or rule.writes or "clean" in rule.shape else None
        return None

    def tag(self, node: int) -> int | None:
        """That of the operation which makes a node, if one does."""
        operations = self.program.operations
        return operations[node][0] if node < len(operations) else None

    def origins(self, node: int) -> list[int] | None:
        """The values that a node is a mere copy of, through variables. None if they are too many."""
        operations, into = self.program.operations, self.network.into
        found, seen = [], [node]
        for each in seen:
            edges = into[each] or ()
            tag = operations[each][0] if each < len(operations) else flow.COPY
            is_copy = tag == flow.COPY or (tag in (flow.NAME, flow.LOAD) and edges)
            if not is_copy or any(take or put or bits for _, _, take, put, bits, _ in edges):
                found.append(each)
                continue
            seen += [edge[0] for edge in edges if edge[0] not in seen]
            if len(seen) > MAX_ORIGINS:
                return None
        return found

    def sole_origin(self, node: int) -> int:
        """The one value that a node is a copy of, or else the node itself."""
        origins = self.origins(node)
        return origins[0] if origins and len(origins) == 1 else node

    def texts(self, node: int, depth: int = 0) -> list[str] | None:
        """The literals that a value may be, if it can be nothing else."""
        found: list[str] = []
        for origin in self.origins(node) or [0]:
            operation = self.program.operations[origin if origin < len(self.program.operations) else 0]
            function = self.program.function_of[origin]
            if operation[0] == flow.TEXT and operation[3] is not None:
                found.append(operation[3])
            elif (
                operation[0] == flow.DERIVE
                and operation[4] == "+"
                and len(operation[3]) == 2
                and function
                and depth < 4
            ):
                left, right = (self.texts(function.unit.node(value), depth + 1) for value in operation[3])
                if not left or not right or len(left) * len(right) > MAX_ORIGINS:
                    return None
                found += [start + end for start in left for end in right]
            else:
                return None
        return list(dict.fromkeys(found))
