"""One family of languages' files, joined to the graph: their functions, classes and variables, and what sites name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from callsite.facts.definitions import CLASS_KINDS, FUNCTION_KINDS, Kind
from callsite.facts.flow import FlowForm, Operation, Role, Routine

if TYPE_CHECKING:
    from callsite.features.flow.analysis.invocations import Invocation

FILE = "file"
OUTSIDE = "outside"


@dataclass(slots=True, eq=False)
class Symbol:
    """An object of the graph. A file, and a name outside the project, are symbols here too."""

    id: int
    kind: str
    name: str
    qualified_name: str
    path: str | None
    at: int = 0
    start: int = 0
    end: int = 0
    flags: int = 0
    parent: Symbol | None = None
    """For a method, its class, wherever the method is written."""
    ancestors: list[Symbol] = field(default_factory=list)
    bases: list[Symbol] = field(default_factory=list)
    heirs: list[Symbol] = field(default_factory=list)
    overriders: list[Symbol] = field(default_factory=list)
    overrides_outside: bool = False
    has_unknown_base: bool = False
    members: dict[str, list[Symbol]] = field(default_factory=dict)
    function: Function | None = None
    initializer: Function | None = None
    clan: int = 0
    """The same number for all classes that inheritance ties together."""


@dataclass(slots=True, eq=False)
class Unit:
    """A file. Its operation `n` is the node `base + n`."""

    path: str
    symbol: Symbol
    form: FlowForm
    is_test: bool
    sites: dict[int, list[Symbol]] = field(default_factory=dict)
    """The targets of each site, by its place. A symbol's own name counts as a site of it."""
    open_sites: set[int] = field(default_factory=set)
    passing_receiver: set[int] = field(default_factory=set)
    imports: dict[int, list[Symbol]] = field(default_factory=dict)
    """The modules that are imported as a whole, by line."""
    base: int = 0
    functions: list[Function] = field(default_factory=list)

    def node(self, value: int) -> int:
        return self.base + value if value else 0


class Function:
    """A routine, with its values as nodes."""

    __slots__ = (
        "dispatching", "invocations", "is_decorated", "is_root", "name", "owner", "parameters", "parent", "raised",
        "receiver", "returned", "role", "routine", "symbol", "unit", "unknown_callers", "value",
    )  # fmt: skip

    def __init__(self, unit: Unit, routine: Routine) -> None:
        self.unit, self.routine, self.name, self.role = unit, routine, routine.name, routine.role
        self.parent: Function | None = unit.functions[routine.parent] if unit.functions else None
        self.parameters = [(name, passing, unit.base + value) for name, passing, value in routine.parameters]
        self.receiver, self.value = unit.node(routine.receiver), unit.node(routine.value)
        self.returned, self.raised = unit.base + routine.returned, unit.base + routine.raised
        self.is_decorated = bool(routine.value) and len(unit.form.operations[routine.value]) > 4
        self.symbol: Symbol | None = None
        self.owner: Symbol | None = None
        self.invocations: list[Invocation] = []
        self.dispatching: list[int] = []
        """The parameters whose values decide what it calls."""
        self.is_root = False
        """Callers that are not known give it its arguments."""
        self.unknown_callers: str | None = None
        """Why code that is not followed may use what it gives back."""

    @property
    def enclosing_symbol(self) -> Symbol:
        """Its own symbol, or else that of the nearest function or file around it."""
        return self.symbol or (self.parent.enclosing_symbol if self.parent else self.unit.symbol)

    def is_within(self, outer: Function | None) -> bool:
        return self is outer or (self.parent is not None and self.parent.is_within(outer))


class Place(NamedTuple):
    path: str
    at: int


class Program:
    def __init__(self, units: Sequence[Unit], by_id: dict[int, Symbol]) -> None:
        self.symbols, symbols = by_id, list(by_id.values())
        self.units = {unit.path: unit for unit in units}
        self.functions: list[Function] = []
        self.function_of: list[Function | None] = [None]
        """For each node, the function that it belongs to. One that the whole program shares has none."""
        self.operations: list[Operation] = [(-1, 0, 0)]
        self.methods: dict[str, list[Function]] = {}
        self.variables: dict[Symbol, list[int]] = {}
        """The nodes that assign each variable which other files can reach."""
        self.variables_by_name: dict[str, list[tuple[Unit, list[int]]]] = {}
        self.embedded = {name for unit in units for name in unit.form.embedded}
        self._lineages: dict[Symbol, list[Symbol]] = {}
        self._constructors: dict[Symbol, list[Function]] = {}
        self._members_below: dict[tuple[Symbol, str], list[Symbol]] = {}
        self._place_members(symbols)
        self.member_names = {name for symbol in symbols if is_class(symbol) for name in symbol.members}
        spans = {
            (symbol.path, at): symbol
            for symbol in symbols
            if symbol.kind in FUNCTION_KINDS
            for at in (symbol.start, -symbol.end)
        }
        for unit in units:
            self._add(unit, spans)

    def _place_members(self, symbols: Sequence[Symbol]) -> None:
        for symbol in filter(is_class, symbols):
            _name_clan(symbol, symbol.id)
        for symbol in symbols:
            if symbol.parent:
                symbol.parent.members.setdefault(symbol.name, []).append(symbol)

    def _add(self, unit: Unit, spans: dict[tuple[str | None, int], Symbol]) -> None:
        form, unit.base = unit.form, len(self.operations)
        for routine in form.routines:
            function = Function(unit, routine)
            unit.functions.append(function)
            if function.parent:
                self._identify(function, spans)
        self.functions += unit.functions
        regions = [unit.functions[routine] for routine, _ in form.regions]
        self.function_of += [regions[operation[1]] for operation in form.operations]
        self.operations += form.operations
        for name, assignments in form.variables:
            nodes = [unit.base + copy for copy in assignments]
            self.variables_by_name.setdefault(name, []).append((unit, nodes))
            for copy in assignments:
                for symbol in unit.sites.get(form.operations[copy][2], ()):
                    if symbol.path == unit.path and symbol.name == name:
                        self.variables[symbol] = nodes

    def _identify(self, function: Function, spans: dict[tuple[str | None, int], Symbol]) -> None:
        unit, routine = function.unit, function.routine
        named = next((symbol for symbol in unit.sites.get(routine.at, ()) if symbol.at == routine.at), None)
        if routine.role & Role.INITIALIZER:
            function.owner = named
            if named:
                named.initializer = function
            return
        if named is None or named.kind not in (*FUNCTION_KINDS, Kind.PROPERTY):
            named = spans.get((unit.path, routine.start)) or spans.get((unit.path, -routine.end))
        if named:
            _join(function, named)
        if function.owner and routine.role & Role.CONSTRUCTOR:
            self._constructors.setdefault(function.owner, []).append(function)
        if function.owner or function.receiver:
            self.methods.setdefault(function.name, []).append(function)

    def place(self, node: int) -> Place | None:
        """Returns where a node is written. A join has no place, nor has a node that no operation makes."""
        function = self.function_of[node]
        at = self.operations[node][2] if node < len(self.operations) else 0
        return Place(function.unit.path, at) if function and at else None

    def lineage(self, owner: Symbol) -> list[Symbol]:
        """A class, its ancestors in the order of lookup, and then its outside bases and the interfaces it fits."""
        if owner not in self._lineages:
            self._lineages[owner] = descendants([owner, *owner.ancestors], "bases")
        return self._lineages[owner]

    def members(self, owner: Symbol, name: str, *, with_heirs: bool = False) -> list[Symbol]:
        """What the name stands for on an instance of a class or, `with_heirs`, of any class below it."""
        found = next((each.members[name] for each in self.lineage(owner) if name in each.members), [])
        if not with_heirs or not owner.heirs:
            return found
        if (owner, name) not in self._members_below:
            below = (member for heir in descendants([owner], "heirs") for member in self.members(heir, name))
            self._members_below[owner, name] = list(dict.fromkeys([*found, *below]))
        return self._members_below[owner, name]

    def functions_of(self, symbol: Symbol) -> list[Function]:
        """Returns a symbol's bodies: a property's getter and setter, or for a declaration those of its name."""
        if symbol.function and symbol.kind != Kind.PROPERTY and not symbol.function.role & (Role.GETTER | Role.SETTER):
            return [symbol.function]
        return [each for each in self.methods.get(symbol.name, ()) if each.owner and each.owner is symbol.parent]

    def constructors(self, owner: Symbol, *, past: bool = False) -> list[Function]:
        return next(filter(None, map(self._constructors.get, self.lineage(owner)[past:])), [])

    def outside_bases(self, owner: Symbol) -> list[Symbol]:
        return [each for each in self.lineage(owner) if each.kind == OUTSIDE]


def _join(function: Function, symbol: Symbol) -> None:
    """Ties a routine to the symbol that is written at its place."""
    if symbol.function is None:
        symbol.function = function
        function.name = function.name or symbol.name
    if symbol.function is function or symbol.at == function.routine.at or symbol.kind == Kind.PROPERTY:
        function.symbol = symbol
        function.owner = symbol.parent if symbol.parent and is_class(symbol.parent) else None


def is_class(symbol: Symbol) -> bool:
    return symbol.kind in CLASS_KINDS or symbol.kind == Kind.TYPE


def descendants(symbols: Iterable[Symbol], link: str) -> list[Symbol]:
    """The symbols, and all that `bases`, `heirs` or `overriders` leads to from them."""
    found = list(symbols)
    seen = set(found)
    for symbol in found:
        for other in getattr(symbol, link):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _name_clan(first: Symbol, clan: int) -> None:
    pending = [first]
    while pending:
        symbol = pending.pop()
        if not symbol.clan and symbol.kind != OUTSIDE:
            symbol.clan = clan
            pending += symbol.bases + symbol.heirs
