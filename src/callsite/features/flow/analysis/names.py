"""Names that are not locals: the symbols that their sites bind to, as values."""

from __future__ import annotations

from functools import cached_property

from callsite.facts import flow
from callsite.facts.definitions import DATA_KINDS, Kind
from callsite.facts.flow import Role
from callsite.features.flow.analysis import things
from callsite.features.flow.analysis.invocations import Call
from callsite.features.flow.analysis.libraries import Libraries
from callsite.features.flow.analysis.linked import Doubt, Linked
from callsite.features.flow.analysis.network import GUESSED, OPAQUE
from callsite.features.flow.analysis.program import FILE, OUTSIDE, Function, Place, Symbol, Unit, descendants, is_class

_NONE: list[Symbol] = []


class Names:
    def __init__(self, linked: Linked, libraries: Libraries) -> None:
        self._linked, self._libraries = linked, libraries
        self._program, self._network, self._registry = linked.program, linked.network, linked.registry
        self._by_name: dict[str, int] = {}
        self._outside: dict[Symbol, things.Thing] = {}

    def targets(self, site: Call, *, with_own: bool = False) -> list[Symbol]:
        """What a site binds to. Unless `with_own`, that is not a symbol which is being declared there."""
        found = site.caller.unit.sites.get(site.at, _NONE)
        if with_own or not found or found[0].at != site.at:
            return found
        return [symbol for symbol in found if symbol.at != site.at or symbol.path != site.caller.unit.path]

    def read(self, node: int, function: Function, at: int, name: str, sources: list[int]) -> None:
        unit, place = function.unit, Place(function.unit.path, at)
        for source in sources:
            self._network.edge(unit.base + source, node)
        if name == flow.IN_FLIGHT:
            self._network.edge(
                self._in_flight, node, None, None, OPAQUE | GUESSED, "it may be the exception in hand there"
            )
            return
        targets = (
            unit.imports.get(flow.line_and_column(at)[0], _NONE) if name == flow.IMPORTED else unit.sites.get(at, _NONE)
        )
        for target in targets:
            self.denote(target, node, place, name)
        if targets and at not in unit.open_sites:
            return
        outside = self._registry.policy.global_prefix + name
        if not targets and self._registry.knows(outside):
            self._denote_outside(self._libraries.thing(outside), node, place)
        elif not sources or at in unit.open_sites:
            self._network.add(node, self._network.make.foreign)
            self._linked.shared[node] = Doubt(place, f"it is stored in `{name}`, which is not known")
            self.guess_variables(name, node)

    @cached_property
    def _in_flight(self) -> int:
        node = self._linked.node(None)
        for unit in self._program.units.values():
            for _, handler in unit.form.regions:
                self._network.edge(unit.base + handler, node, None, None, OPAQUE)
        return node

    def write(self, value: int, unit: Unit, at: int, name: str) -> None:
        targets = unit.sites.get(at, _NONE)
        for target in targets:
            self.assign(target, value)
        if not targets:
            self._network.edge(value, self._named(name))
            for _, nodes in self._program.variables_by_name.get(name, ()):
                for node in nodes:
                    self._network.edge(value, node, None, None, GUESSED, f"it may be assigned to this `{name}`")

    def assign(self, variable: Symbol, value: int) -> None:
        for node in self._assignments(variable):
            self._network.edge(value, node)

    def denote(self, symbol: Symbol, node: int, place: Place, name: str = "") -> None:
        """The value at a node is a symbol."""
        network, make = self._network, self._network.make
        if symbol.kind == OUTSIDE:
            if symbol not in self._outside:
                self._outside[symbol] = self._libraries.thing(self._registry.spelled(symbol.qualified_name))
            self._denote_outside(self._outside[symbol], node, place, symbol.qualified_name)
        elif symbol.kind in (FILE, Kind.NAMESPACE):
            exported = self._exports(symbol) if symbol.kind == FILE else []
            for source in exported:
                network.edge(source, node)
            network.add(node, make.of(things.MODULE, symbol))
        elif is_class(symbol):
            network.add(node, make.of(things.CLASS, symbol))
        else:
            is_unbound = self._registry.policy.names_are_unbound
            meant = descendants([symbol], "overriders") if is_unbound else [symbol]
            functions = [function for each in meant for function in self._program.functions_of(each)]
            for function in functions:
                if function.role & Role.CONSTRUCTOR and function.owner and name != function.name:
                    network.add(node, make.of(things.CLASS, function.owner))
                else:
                    network.add(
                        node, make.of(things.BOUND if function.owner and not is_unbound else things.FUNCTION, function)
                    )
            for source in self._assignments(symbol):
                network.edge(source, node)
            if not functions and not self._assignments(symbol):
                self._denote_unassigned(symbol, node)

    def _denote_outside(self, thing: things.Thing, node: int, place: Place, name: str = "") -> None:
        self._network.add(node, thing)
        if name in self._registry.channels:
            self._network.edge(self._libraries.handles.channel(name), node)
        if not thing.detail:
            self._linked.shared[node] = Doubt(place, f"it is stored in `{thing.subject}`, which is outside the project")
        elif self._libraries.handles.is_readable(thing) and not thing.detail.startswith("ENV"):
            self._libraries.handles.may_be_read(node, thing, place)

    def _denote_unassigned(self, symbol: Symbol, node: int) -> None:
        """It is a property of what its file exports, a field, or something that has no body here."""
        exported = self._exports(symbol)
        for source in exported:
            self._network.edge(source, node, flow.item(symbol.name))
        if symbol.kind in DATA_KINDS:
            clan = symbol.parent.clan if symbol.parent else 0
            self._linked.fields.offer_things(symbol.name, clan, node)
            self._linked.fields.offer_values(symbol.name, clan, node)
        if not exported:
            self._network.add(node, self._network.make.foreign)

    def _assignments(self, symbol: Symbol) -> list[int]:
        found = self._program.variables.get(symbol)
        if found is None and symbol.parent and symbol.parent.kind == FILE:
            found = self._program.variables[symbol] = self._variable(symbol.path, symbol.name)
        return found or []

    def _exports(self, symbol: Symbol) -> list[int]:
        return self._variable(symbol.path, flow.MODULE_VALUE)

    def _variable(self, path: str | None, name: str) -> list[int]:
        unit = self._program.units.get(path or "")
        return (
            [unit.base + copy for each, copies in unit.form.variables if each == name for copy in copies]
            if unit
            else []
        )

    def guess_variables(self, name: str, node: int) -> None:
        """A name that is not bound may be any variable of that name."""
        reason = f"a variable named `{name}` may be what is read here"
        self._network.edge(self._named(name), node, None, None, OPAQUE | GUESSED, reason)

    def _named(self, name: str) -> int:
        if name not in self._by_name:
            self._by_name[name] = self._linked.node(None)
            for _, nodes in self._program.variables_by_name.get(name, ()):
                for node in nodes:
                    self._network.edge(node, self._by_name[name], None, None, OPAQUE)
        return self._by_name[name]

    def is_namespace(self, node: int, member: str = "") -> bool:
        """Whether a value is a module or a class that is named outright, and so is no object that a call works on.

        With an outside `member`, whether that is named through it, and is not a method of its type.
        """
        operations, function = self._program.operations, self._program.function_of[node]
        if node >= len(operations) or function is None:
            return False
        tag, _, at, *_ = operations[node]
        if tag not in (flow.NAME, flow.LOAD):
            return False
        unit = function.unit
        targets = unit.sites.get(at) or (
            unit.imports.get(flow.line_and_column(at)[0]) if operations[node][3] == flow.IMPORTED else None
        )
        if not targets:
            return tag == flow.NAME and at not in unit.open_sites and bool(member)
        target = targets[0]
        if target.kind == OUTSIDE:
            owner = self._registry.spelled(target.qualified_name)
            return (
                member.startswith(owner)
                if member
                else tag == flow.NAME or self.is_namespace(unit.node(operations[node][3]), owner)
            )
        return target.kind in (FILE, Kind.NAMESPACE) or is_class(target)
