"""The state of one file's walk: the function that it is in, the objects that names hold, and what contexts expect."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.definitions import FUNCTION_KINDS, Definition, Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Await,
    Call,
    Defined,
    Element,
    Expected,
    Expr,
    Expression,
    Item,
    Literal,
    Local,
    Member,
    Module,
    New,
    Super,
    Tagged,
    Tuple,
    Typed,
    Union,
    Unknown,
    Written,
    is_standard,
)
from callsite.facts.files import StandIn
from callsite.facts.library_paths import is_library_path
from callsite.languages.builder import Builder
from callsite.languages.catalogue import language_of
from callsite.languages.locals import Scope, State
from callsite.languages.syntax import Grammar, Handlers, comment_above
from callsite.languages.typescript.comments import Comments
from callsite.languages.typescript.function_wrappers import NO_WRAPPERS
from callsite.languages.typescript.rules import RULES

on = Handlers()
on_type = Handlers()
"""The handlers of types. They go by `Node.type`, since the types in JSDoc come from another grammar than the code."""

TYPESCRIPT = Grammar("tree_sitter_typescript", on, "language_typescript")
TSX = Grammar("tree_sitter_typescript", on, "language_tsx")
JAVASCRIPT = Grammar("tree_sitter_javascript", on)

STRING: Expr = Literal("String", None)
NUMBER: Expr = Literal("Number", None)
BOOLEAN: Expr = Literal("Boolean", None)
FUNCTION_NODES = frozenset({"arrow_function", "function_expression", "generator_function"})

_ASSIGNED = re.compile(rb"(?<![\w$.])([\w$]++)\s*+(?:\|\||\?\?|&&)?=(?![=>])")
_PROTOTYPED = re.compile(rb"(?<![\w$.])([\w$]++)\.prototype\b|inherits\(\s*([\w$]+)")
_MARGIN = re.compile(r"^[ \t]*\*? ?", re.MULTILINE)


class Holder(NamedTuple):
    """A definition that `name.member = value` adds a member to: a class, a function, an object or the module."""

    definition: Definition
    is_static: bool = False


class Label(NamedTuple):
    """The label of an enclosing statement."""

    depth: int
    """How many loops are around the statement."""
    breaks: list[State]


@dataclass(slots=True)
class Frame:
    """What belongs to the innermost function. An arrow function takes `this` and `holder` from the one around it."""

    this: Expr = ANYTHING
    holder: Holder | None = None
    body: int = 0
    """The id of its block."""
    returns: list[Expr] = field(default_factory=list)
    yields: list[Expr] = field(default_factory=list)
    breaks: list[list[State] | None] = field(default_factory=list)
    """For each enclosing `switch`, the states that break out of it. None stands for a loop."""
    labels: dict[str, Label] = field(default_factory=dict)


class Key(NamedTuple):
    """A key of an object literal. It names a member of the type that the context expects, which is known later."""

    literal: Definition
    name: str
    token: Node
    enclosing: int


class ExportedName(Struct, frozen=True):
    """A top-level name that a statement exports."""

    local: str
    public: str
    """The name that other files use. It is empty if the value is the whole of `module.exports`."""


class FieldWrite(NamedTuple):
    """An assignment to `this.name`, which defines a field unless the class proves to declare it."""

    holder: Holder
    token: Node
    statement: Node
    value: Expr
    declared: Expr | None
    enclosing: int


class NamespaceBlock(Struct):
    """One `namespace A { ... }`, of which a file may have several for the same namespace."""

    namespace: Definition
    slots: range
    private: frozenset[int]
    """The definitions that it makes in the namespace and does not export."""


class Lowering(Builder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str, grammar: Grammar, language: str) -> None:
        super().__init__(path, language_of(path) or language, text, RULES, grammar)
        self.is_typed = grammar is not JAVASCRIPT and self.language != "javascript"
        self.is_library = is_library_path(path)
        self.is_module = False
        self.is_commonjs = False
        self.function_wrappers = NO_WRAPPERS
        self.itself: Expr = Module("./" + path.rpartition("/")[2])
        self.frame = Frame()
        self.comments: Comments | None = None
        self.exports: dict[str, list[Definition]] = {}
        """The exports, by the name that other files use, which this file's own code does not see."""
        self.exported_names: list[ExportedName] = []
        """Top-level names and what they are exported as. They may be defined further down."""
        self.conditional_exports: list[Expr] = []
        """The other modules that a branch makes the whole of `module.exports`."""
        self.made_clients: set[Expr] = set()
        """The calls so far that may make a client."""
        self.bound: list[Definition] = []
        self.wrappers: dict[int, Node] = {}
        """The `export` or `declare` statement around a declaration, by the declaration's id."""
        self.holders: dict[tuple[Scope, str], Holder] = {}
        self.hoisted: dict[int, Definition] = {}
        self.globals: Definition | None = None
        """The namespace of what the file assigns on `window`."""
        self.may_declare: dict[str, bool] = {}
        """For the name of each special form in use, whether the text may hold a declaration of it."""
        self.namespace_blocks: list[NamespaceBlock] = []
        self.keys: list[Key] = []
        self.field_writes: list[FieldWrite] = []
        self.stand_ins: list[tuple[int, StandIn]] = []
        """Each comes after the index of the symbol that it is in, or at the top level of the next definition."""
        self.erased: dict[Expr, Expr] = {}
        """For what stands for each cast to `any` or `unknown`, the value that was cast."""
        self.private_names: dict[str, Holder] = {}
        """For each `#name` in scope, the innermost class that declares it."""
        self.contextual: dict[int, list[tuple[str, Expr]]] = {}
        """The object literals and lambdas that take a type from their context, each with the values that it passes
        the type on to: an object's by member name, and what a lambda returns."""

    def type_of(self, node: Node | None) -> Expr:
        """Record the names in a type, and return a value of that type."""
        if node is None:
            return ANYTHING
        handler = on_type.by_type.get(node.type)
        if handler is not None:
            return handler(self, node) or ANYTHING
        for child in node.named_children:
            self.type_of(child)
        return ANYTHING

    def declared_type(self, node: Node, field_name: str = "type") -> Expr | None:
        written = node.child_by_field_name(field_name)
        return None if written is None else self.type_of(written)

    def type_name(self, name: str) -> Expr:
        variable = self.scope.find(self.type_key(name))
        if variable is None:
            return super().type_name(name)
        self.may_be_site = variable.names_definition
        return self.slots[variable.assigned[-1].slot]

    def open_block(self) -> None:
        outer = self.scope
        super().open_block()
        # What a test proved of a name from outside the function holds inside the block too.
        self.scope.free = {name: slot for name, slot in outer.free.items() if slot in self.state}

    def tag(self, subject: Expr, member: str, tag: str, *, holds: bool) -> None:
        """From here on, a member of `subject` is known to be (or not to be) the tag of one option of a union."""
        self._refine(subject, Tagged(subject, member, tag, holds))

    def narrowed_constants(self) -> list[tuple[str, Expr]]:
        """The locals that a test has narrowed and nothing assigns again, so that the test holds in closures too."""
        found = {}
        scope: Scope | None = self.scope if any(isinstance(key, Expression) for key in self.state) else None
        while scope is not None and scope.function is self.scope.function:
            for name, variable in scope.variables.items():
                is_narrowed = (variable.fixed or self.state.get(variable)) in self.state
                if is_narrowed and len(variable.assigned) < 2 and not self.is_reassigned(name):
                    found[name] = self.name(name)
            scope = scope.parent
        return list(found.items())

    @property
    def at_top(self) -> bool:
        """Whether a declaration here is a member of the module or of a namespace."""
        return self.scope.function is self.scope and self.scope.container == self.owner.index

    def bind(self, definition: Definition) -> None:
        if self.at_top:
            self.add_member(self.owner, definition)
            self.bound.append(definition)
        else:
            self.bind_local(definition)

    def is_global(self, name: str) -> bool:
        """Whether nothing so far declares this name."""
        return self.scope.find(name) is None and name not in (self.module.members or ())

    def is_reassigned(self, name: str) -> bool:
        """Whether a name may be assigned more than once. It errs towards yes: the whole file's text is searched."""
        return self._assignments[name.encode()] > 1

    @cached_property
    def _assignments(self) -> Counter[bytes]:
        return Counter(_ASSIGNED.findall(self.source))

    @cached_property
    def prototyped(self) -> frozenset[bytes]:
        """The names that the file gives a prototype or a base."""
        found = _PROTOTYPED.findall(self.source) if b".prototype" in self.source or b"inherits(" in self.source else []
        return frozenset(own or subclass for own, subclass in found)

    def holder_named(self, name: str) -> Holder | None:
        scope: Scope | None = self.scope
        while scope is not None:
            if (found := self.holders.get((scope, name))) is not None or name in scope.variables:
                return found
            scope = scope.parent
        return None

    def symbol(
        self, kind: str, name: str, node: Node, token: Node | None, *,
        body: Node | None = None, span: Node | None = None, flags: int = 0, parent: Definition | None = None,
    ) -> Definition:  # fmt: skip
        """Define a symbol with its signature and its comment. `span` is the statement, if it is more than `node`."""
        span = self.span(span or node)
        signature = self.header(node, body).removesuffix(" =>")
        return self.define(
            kind, name, span, token or node, flags=flags, parent=parent, signature=signature, docstring=self._doc(span)
        )

    def span(self, node: Node) -> Node:
        while node.id in self.wrappers:
            node = self.wrappers[node.id]
        return node

    def comment_before(self, node: Node) -> tuple[int, int] | None:
        """Where the `/** */` comment in front of a node starts and ends."""
        end = node.start_byte
        while end and self.source[end - 1] in b" \t\n":
            end -= 1
        if not self.source.endswith(b"*/", 0, end):
            return None
        start = self.source.rfind(b"/**", 0, end - 2)
        return (start, end) if start >= 0 and self.source.find(b"*/", start) == end - 2 else None

    def _doc(self, node: Node) -> str | None:
        if (found := self.comment_before(node)) is not None:
            opening, end = found
            return _MARGIN.sub("", self.source[opening + 3 : end - 2].decode("utf-8", "replace")).strip() or None
        start = node.start_byte
        line = self.source.rfind(b"\n", max(0, start - 200), start)
        above = self.source[self.source.rfind(b"\n", 0, line) + 1 : start].strip() if line > 0 else b""
        return comment_above(node) if above.startswith((b"//", b"/*", b"*")) else None

    def expect(self, value: Expr, wanted: Expr) -> None:
        if type(value) is Union:
            if self.erased and (original := self.erased.get(value)) is not None:
                self._expect_erased(original, wanted)
                return
            for option in value.options:
                self.expect(option, wanted)
        elif type(value) is Tuple:
            for position, item in enumerate(value.items):
                self.expect(item, Item(wanted, position))
        elif is_standard(value, "Array"):
            for item in value.arguments:
                self.expect(item, Element(wanted))
        elif type(value) is Typed:
            self.expect(value.name, wanted)
        elif type(value) is Defined and value.definition in self.contextual:
            made, inner = self.definitions[value.definition], self.contextual.pop(value.definition)
            if self.is_typed and made.kind == Kind.FUNCTION and type(wanted) is Member:
                self.stand_ins.append((made.index, StandIn(value, wanted)))  # it runs when that member is called
            made.expected = wanted = self.slot(wanted)
            for name, part in inner:
                if made.kind not in FUNCTION_KINDS:
                    self.expect(part, Member(wanted, name))
                else:
                    self.expect(part, Await(Call(wanted, (), (), ())))
        elif _may_stand_in(value, wanted, is_typed=self.is_typed):
            self._add_stand_in(StandIn(value, wanted))

    def erase(self, value: Expr) -> Expr:
        """Returns an unknown value, which still passes on to the one that was cast what its context expects."""
        if type(value) is Literal or type(value) is Unknown or value == NOTHING:
            return ANYTHING
        unknown = Union((self.slot(ANYTHING),))
        self.erased[unknown] = self.erased.get(value, value)
        return unknown

    def _expect_erased(self, value: Expr, wanted: Expr) -> None:
        if type(wanted) is Expected and type(value) in (New, Local, Call, Member):
            self._add_stand_in(StandIn(value, wanted))  # the call itself sees only an unknown argument
        else:
            self.expect(value, wanted)

    def replace_inherited(self, literal: Definition, name: str, value: Expr) -> None:
        """Record that a value takes the place of a member that an object copies or inherits."""
        self._add_stand_in(StandIn(value, Member(Super(literal.index), name)))

    def borrow(self, method: Expr, receiver: Expr) -> None:
        """Record that what may be a method is given a `this` other than the object that it was read from."""
        if type(method) is Member and method.owner != receiver and type(receiver) not in (Literal, Unknown, Union):
            if type(method.owner) is not Member or method.owner.owner != receiver:
                self._add_stand_in(StandIn(receiver, method, is_receiver=True))

    def _add_stand_in(self, stand_in: StandIn) -> None:
        self.stand_ins.append((self.enclosing or len(self.definitions), stand_in))


def _may_stand_in(value: Expr, wanted: Expr, *, is_typed: bool) -> bool:
    """Whether to ask if a value's class is the one wanted. A type that takes inference to find is asked for only of
    what is constructed in place or named, and only where a compiler would infer it."""
    if type(wanted) is Expected or type(wanted) is Literal or type(wanted) is Unknown:
        return False
    if type(wanted) is Typed or type(wanted) is Union:
        return type(value) not in (Literal, Unknown, Defined, Written)
    return is_typed and (type(value) is New or (type(value) is Local and type(wanted) is not Await))


def instance(definition: Definition) -> Expr:
    return Typed(Defined(definition.index), ())


def has_token(node: Node, *words: str) -> bool:
    return any(child.type in words for child in node.children)


def unwrapped(node: Node) -> Node:
    """An expression without its parentheses and `!`."""
    while node.type in ("parenthesized_expression", "non_null_expression"):
        parts = [part for part in node.named_children if not part.is_extra]
        if len(parts) != 1:
            break
        node = parts[0]
    return node


def string_text(b: Lowering, node: Node | None) -> str | None:
    """The content of a string literal, or of a template without substitutions."""
    if node is None or node.type not in ("string", "template_string") or has_token(node, "template_substitution"):
        return None
    return b.text(node)[1:-1]


def key_of(b: Lowering, node: Node) -> tuple[str, Node]:
    """The name that a member's key gives it, and the token that spells it. A computed key keeps its brackets."""
    kind = node.type
    if kind in ("string", "template_string"):
        return b.text(node)[1:-1] or '""', node.named_children[0] if node.named_child_count == 1 else node
    if kind == "computed_property_name" and node.named_child_count:
        if string_text(b, node.named_children[0]) is not None:
            return key_of(b, node.named_children[0])
        b.lower(node)
        return "".join(b.text(node).split())[:80], node
    return b.text(node), node
