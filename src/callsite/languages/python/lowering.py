"""The state of one Python file's walk, and how a name is read and bound in each kind of scope."""

from __future__ import annotations

import builtins
from collections import Counter
from collections.abc import Callable

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.configuration import CONSTANTS
from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Await,
    Call,
    Declared,
    Defined,
    Element,
    Expr,
    IfDefined,
    Index,
    Item,
    Local,
    Member,
    Name,
    Operator,
    Self,
    Standard,
    Tuple,
    Typed,
    Union,
    have_one_class,
    is_standard,
    union,
)
from callsite.facts.files import Site, StandIn, Use
from callsite.languages.builder import Builder
from callsite.languages.locals import Scope
from callsite.languages.python.bindings import Bindings, bindings_in
from callsite.languages.python.rules import RULES
from callsite.languages.python.specifiers import Addition
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_python", on)
_BUILT_IN_NAMES = frozenset(name for name in vars(builtins) if not name.startswith("_"))
_MAY_BE_DOUBLES = (Call, Local, Typed, Member, Await, Index, Element, Item)
_MUTABLE = frozenset(map(Standard, ("list", "set", "dict")))


class Receiver(Struct, frozen=True):
    """A method's `self` or `cls`."""

    name: str
    cls: Definition


class FieldWrite(Struct, frozen=True):
    """An assignment to an attribute of a method's receiver."""

    name: Node
    statement: Node
    value: Expr
    declared: Expr | None
    method: int


class Growth(Struct, frozen=True):
    """An addition to a container that a class or the module holds, as by `self.items.append(x)`."""

    owner: Definition
    name: str
    added: Expr
    """A container of the same class, which holds only what is added."""


class Update(Struct, frozen=True):
    """An augmented assignment to what a class or the module holds, as in `self.left -= step`."""

    owner: Definition
    name: str
    operator: str
    operand: Expr


class Replacement(Struct, frozen=True):
    """An import of the module whose name a function or a class has taken over."""

    imported: Expr
    slot_count: int
    """How many slots there were by then. Those that are later cannot read the import."""


class Lowering(Builder):
    def __init__(self, path: str, text: str, parse: Callable[[bytes], Node]) -> None:
        super().__init__(path, "python", text, RULES, GRAMMAR)
        self.root = parse(self.source)
        self.module_scope = self.scope
        self.bodies: tuple[Node, ...] = ()
        """The bodies of the functions around this point, outermost first."""
        self._bindings: dict[int, Bindings] = {}
        self.renamed: set[str] = set()
        """The names that an import or a plain assignment has given to something with another name."""
        self.receiver: Receiver | None = None
        """The receiver of the enclosing method, unless a parameter hides it."""
        self.yields: list[Expr] = []
        self.returns: list[Expr] = []
        self.outer_names: dict[str, bool] = {}
        """The names that the current function declared `global` (True) or `nonlocal`."""
        self.listed: set[str] | None = None
        """The names in `__all__`."""
        self.lists_more = False
        self.path_additions: list[Addition] = []
        self.star_imports: list[tuple[Expr, int]] = []
        """The module of each `import *`, and how many definitions come before it."""
        self.field_writes: dict[int, list[FieldWrite]] = {}
        self.made_containers: set[Expr] = set()
        """The calls that make a new mutable container, such as `list(items)`."""
        self.reassignable: set[Expr] = set()
        """The fields and globals that a test has narrowed, and that a call may assign."""
        self.assignment_counts: Counter[bytes] | None = None
        """How often the file assigns each `.field`, and declares each name `global`. It is counted on first use."""
        self.growth: list[Growth] = []
        self.updates: list[Update] = []
        self.stand_ins: list[tuple[int, StandIn]] = []
        self.global_scopes: dict[str, set[Scope]] = {}
        """For each name, the functions that declare it `global`."""
        self._replacements: dict[str, Replacement] = {}

    def value_of(self, name: str) -> Expr:
        """Returns what a name holds. A class body sees its members so far. Its functions and comprehensions do not."""
        members, scope = self.owner.members, self.scope
        if members and self.owner.index and name in members and name not in scope.variables and scope.function is scope:
            self.may_be_site = True
            return union(Defined(index) for index in members[name])
        if scope is self.module_scope and self._is_still_built_in(name):
            self.may_be_site = True
            return Standard(name)
        if self.outer_names and self.outer_names.get(name):
            self.may_be_site = True
            return Name(name, 0)
        return self.name(name)

    def _is_still_built_in(self, name: str) -> bool:
        """Whether the module reads a built-in name that it defines only further down, as in `plain_open = open`."""
        if name not in _BUILT_IN_NAMES or name in (self.module.members or ()) or self.loops or self.star_imports:
            return False
        bindings = self.bindings_of(self.root)
        return name in bindings.own or name in bindings.imported

    def bindings_of(self, body: Node) -> Bindings:
        """What the module or a function's body binds."""
        if body.id not in self._bindings:
            self._bindings[body.id] = bindings_in(body, self.text)
        return self._bindings[body.id]

    def read_name(self, node: Node, use: int = Use.READ) -> Expr:
        name = self.text(node)
        value = self.value_of(name)
        if self.may_be_site:
            start = node.start_byte
            self.sites.append(Site(use, value, self.enclosing, name, start, start, node.end_byte))
        return value

    def bind(self, definition: Definition) -> None:
        """A `def`, a `class` or an import obeys `global` and `nonlocal`, as an assignment does."""
        is_global = self.outer_names.get(definition.name)
        if is_global:
            self.add_member(self.module, definition)
            return
        if is_global is not None:
            self.write_outer_variable(definition.name, Defined(definition.index))
        super().bind(definition)

    def bind_definition(self, definition: Definition, statement: Node) -> None:
        """Bind a `def` or a `class`. One that is under no condition ends the module's import of its name."""
        name, members = definition.name, self.module.members or {}
        if name in members and statement.parent == self.root:
            if all(self.definitions[index].kind == Kind.ALIAS for index in members[name]):
                self._replacements[name] = Replacement(union(map(Defined, members.pop(name))), len(self.slots))
                self.module_scope.free.pop(name, None)
        self.bind(definition)

    def settle(self) -> set[int]:
        plain = super().settle()
        for scope, name, slot in self._free if self._replacements or self.global_scopes else ():
            if name in self.global_scopes and self._is_global_around(scope, name):
                self.slots[slot] = Name(name, 0)
                plain.discard(slot)
            replacement = self._replacements.get(name)
            if replacement is not None and slot < replacement.slot_count and type(self.slots[slot]) is Name:
                # A function that is written earlier may run before the replacement, or after it.
                later = NOTHING if scope is self.module_scope else self.slots[slot]
                self.slots[slot] = union([replacement.imported, later])
        return plain

    def _is_global_around(self, inner: Scope, name: str) -> bool:
        """Whether the nearest function that says anything of a name declares it `global`."""
        scope: Scope | None = inner
        while scope is not None and name not in scope.variables:
            if scope in self.global_scopes[name]:
                return True
            scope = scope.parent
        return False

    def expect(self, value: Expr, wanted: Expr) -> None:
        super().expect(value, wanted)
        if type(wanted) is Tuple and type(value) is Tuple:
            for item, wanted_item in zip(value.items, wanted.items, strict=False):
                self.expect(item, wanted_item)
        elif type(wanted) in (Typed, Union) and type(value) in _MAY_BE_DOUBLES:
            self.add_stand_in(value, wanted)

    def add_stand_in(self, value: Expr, wanted: Expr, *, is_receiver: bool = False) -> None:
        """Record that a value is used as one of a type, which its class need not derive from."""
        self.stand_ins.append((self.enclosing or len(self.definitions), StandIn(value, wanted, is_receiver)))

    def borrow(self, method: Expr, written: Node, receiver: Expr) -> None:
        """Record that what may be a method, read from its class by name, runs on an object of any class."""
        owner = last_name(self, written.children[0]).lstrip("_")
        if owner[:1].isupper() and not owner.isupper():
            self.add_stand_in(receiver, method, is_receiver=True)

    def bind_name(self, node: Node, value: Expr, statement: Node, declared: Expr | None = None) -> None:
        name = self.text(node)
        if name in self.outer_names:
            if self.outer_names[name]:
                self.bind_member(self.module, node, value, statement, declared)
            else:
                self.assign(node, value)
        elif not self.in_function and self.scope.function is self.scope:
            self.bind_member(self.owner, node, value, statement, declared)
        elif declared is None:
            if (wanted := self.declare(name, value).declared) is not None:
                self.expect(value, wanted)
        else:
            # A list's items are kept for those who read what it holds. With `ANYTHING`, the annotation is its type.
            held = Declared(declared, Union((value, ANYTHING))) if is_standard(value, "list") else declared
            self.declare(name, held).declared = declared

    def bind_member(
        self, container: Definition, node: Node, value: Expr, statement: Node, declared: Expr | None, flags: int = 0
    ) -> None:
        """Assign to a variable or a field. The first assignment defines it, and later ones are sites of it."""
        name = self.text(node)
        kind = Kind.FIELD if container.index else Kind.VARIABLE
        member = self.member_of(container, name, (kind,))
        if member is None:
            member = self.define(kind, name, statement, node, parent=container, signature=self._first_line(statement))
            self.add_member(container, member)
            if kind == Kind.VARIABLE and name.isupper():
                self.publish(CONSTANTS, name, member)
        else:
            self.site(Use.WRITE, Defined(member.index), node, node)
        member.flags |= flags
        if declared is None and member.type is not None:
            self.expect(value, member.type)
        member.type = member.type or declared
        self.add_value(member, self.opened(value))  # any code that reads it may add to it

    def opened(self, value: Expr) -> Expr:
        """A container that is made here, once code that is not followed may add to it. Any other value is kept."""
        if type(value) is Local:
            held = self.slots[value.slot]
            return value if type(held) is Local or (opened := self.opened(held)) is held else opened
        if type(value) is Typed and value.arguments and value.name in _MUTABLE:
            return Typed(value.name, tuple(map(_or_anything, value.arguments)))
        if type(value) is Call and value in self.made_containers:
            return Operator(value, "__opened__", 1)
        return value

    def settle_fields(self, owner: Definition) -> None:
        """Give a class the fields that its methods assign. It waits for the end, so that properties are known."""
        outer = self.enclosing
        for write in self.field_writes.pop(owner.index, ()):
            self.enclosing = write.method
            if found := self.member_of(owner, self.text(write.name), (Kind.PROPERTY,)):
                self.site(Use.WRITE, Member(Self(owner.index), found.name), write.name, write.statement)
                self.write(Member(Self(owner.index), found.name), write.value)
            else:
                self._keep_descriptor(owner, self.text(write.name))
                self.bind_member(owner, write.name, write.value, write.statement, write.declared, Flag.ON_INSTANCE)
        self.enclosing = outer

    def _keep_descriptor(self, owner: Definition, name: str) -> None:
        """A descriptor in the class's body may still answer for an attribute that a method assigns."""
        field = self.member_of(owner, name, (Kind.FIELD,))
        if field is not None and not field.flags & Flag.ON_INSTANCE:
            for made in [value for value in self.assigned_so_far(field) if type(value) is Call]:
                getter = self.member(made, "__get__")
                self.add_value(field, IfDefined(getter, Call(getter, (Self(owner.index), ANYTHING), (), ()), NOTHING))

    def settle_growth(self) -> None:
        for growth in self.growth:
            member = self.member_of(growth.owner, growth.name, (Kind.FIELD, Kind.VARIABLE))
            if member is None:
                self.write(member_named(growth.owner, growth.name), growth.added, Kind.ADDITION)
            elif any(have_one_class(value, growth.added) for value in self.assigned_so_far(member)):
                self.add_value(member, growth.added)

    def _first_line(self, statement: Node) -> str:
        start = statement.start_byte
        return self.source[start : min(statement.end_byte, start + 120)].partition(b"\n")[0].decode("utf-8", "ignore")


def _or_anything(held: Expr) -> Expr:
    return union([*(held.options if type(held) is Union else (held,)), ANYTHING])


def member_named(owner: Definition, name: str) -> Expr:
    """A member of a class or of the module, looked up by name, so that it may be inherited or imported."""
    return Member(Self(owner.index), name) if owner.index else Name(name, 0)


def last_name(b: Lowering, node: Node | None) -> str:
    """Returns `c` for `c`, `a.b.c` and `a.b.c(...)`, as it is spelled."""
    if node is not None and node.type == "call":
        node = node.children[0]
    if node is not None and node.type == "attribute":
        node = node.children[-1]
    return b.text(node) if node is not None and node.type == "identifier" else ""
