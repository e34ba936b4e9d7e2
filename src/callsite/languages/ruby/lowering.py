"""The state of one Ruby file's walk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from callsite.facts.definitions import DATA_KINDS, Definition, Flag, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    ClassOf,
    Expr,
    Local,
    Narrow,
    Self,
    Tuple,
    Typed,
    have_one_class,
    standard,
    union,
)
from callsite.facts.files import Site
from callsite.languages.class_based import ClassBuilder, instance_of
from callsite.languages.locals import Variable
from callsite.languages.ruby.rules import RULES, STUB_PATH
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_ruby", on)
OBJECT = standard("Object")
_DEF = re.compile(rb"def\s+(?:\w+\.)?(\w+[?!]?)")
CONSTANTS = ("constant", "scope_resolution")
_QUOTED = ("string", "delimited_symbol", "bare_symbol", "bare_string")
_SIGILS = ("simple_symbol", "instance_variable")


@dataclass(slots=True)
class Context:
    """What `self` is, and where `def` defines."""

    receiver: Expr = OBJECT
    cls: Definition | None = None
    is_static: bool = False
    """Whether `def` defines on the class itself, as in `class << self`."""
    on_class: bool = False
    """Whether `self` is the class."""
    method: Definition | None = None
    yields: list[tuple[Expr, ...]] = field(default_factory=list)
    block_name: str = ""
    """The name of the method's block parameter."""
    block_receivers: list[Expr] = field(default_factory=list)
    """What `self` may be when the method runs its block, besides that of the block's own code."""
    is_public: bool = True
    is_example_group: bool = False
    described: Expr = ANYTHING
    """What the innermost RSpec group describes."""
    redefined: frozenset[str] = frozenset()
    """The helpers that the groups inside this one define again, for the code that those groups inherit."""
    includer: str | None = None
    """The parameter that holds the including class, in a module's `included` hook."""


class Lowering(ClassBuilder):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "ruby", text, RULES, GRAMMAR)
        self.is_stub = path == STUB_PATH
        self.context = Context()
        self.nesting: tuple[str, ...] = ()
        """The full names of the classes and modules that are open here, innermost first."""
        self.constants: dict[tuple[str, str], Definition] = {}
        """The constants that this file assigns, by namespace and name."""
        self.attributes: set[int] = set()
        """The offsets of the tokens that have been made attributes."""
        self.prepended: dict[int, list[Expr]] = {}
        """The modules that each class prepends."""
        self.implicit_parameters: set[Variable] = set()
        """The locals named `it` that no code declares."""
        self.uses_refinements = False
        """Whether a `using` above, or a `refine` around, is in force."""
        self.evaluates_blocks: bool | None = None
        """Whether the file runs any `&block` with another `self`. None until that is asked."""
        self.computed_writers: set[int] = set()
        """The classes whose methods set an instance variable of a computed name."""
        self.type_variables: dict[str, Expr] = {}
        self.signatures: dict[int, str] = {}
        """The `#:` comments, by the line that follows each."""
        self.module.extended = OBJECT  # a method at the top of a file is one of `Object`

    @cached_property
    def method_names(self) -> frozenset[str]:
        """The names that follow a `def` anywhere in the file's text."""
        return frozenset(name.decode() for name in _DEF.findall(self.source))

    def read_library_call(self, call: Node, name: str, arguments: list[Node]) -> None:
        """Lets a framework's model add what a call with no receiver declares or names."""

    def lower_library_block(self, call: Node, name: str, cls: Definition) -> bool:
        """Lets a framework's model lower the block of such a call in a class. Returns whether it has."""
        return False

    @contextmanager
    def within(self, context: Context) -> Iterator[None]:
        outer, self.context = self.context, context
        try:
            yield
        finally:
            self.context = outer

    def enter_closed(self, made: Definition) -> None:
        """Start on a `def` or a class body, which sees no locals around it."""
        self.enter(made)
        self.scope.parent = None

    def spelling(self, name: Node) -> str:
        """The name that a token stands for: `:size`, `@size` and `size=` all spell `size`."""
        if name.type == "setter":
            return self.text(name.children[0])
        return self.text(name)[name.type in _SIGILS :]

    def named_symbol(self, kind: str, node: Node, name: Node, flags: int, cls: Definition) -> Definition:
        """A member that a symbol, a string or an instance variable names."""
        made = self.define(kind, self.spelling(name), node, name, flags=flags, parent=cls, signature=self.header(node))
        if name.type in _SIGILS:
            self._placements[made.index].name_start += 1
        self.add_member(cls, made)
        return made

    def named_site(self, use: int, expr: Expr, name: Node, span: Node) -> None:
        at = name.start_byte + (name.type in _SIGILS)
        self.sites.append(Site(use, expr, self.enclosing, self.spelling(name), at, span.start_byte, span.end_byte))

    def field_of(self, cls: Definition, node: Node, name: Node, *, is_static: bool) -> Definition:
        """The instance variable that a token names. The first such token defines it."""
        static = Flag.STATIC if is_static else 0
        for index in (cls.members or {}).get(self.spelling(name), ()):
            found = self.definitions[index]
            if found.kind == Kind.FIELD and found.flags & Flag.STATIC == static:
                return found
        return self.named_symbol(Kind.FIELD, node, name, Flag.ON_INSTANCE | static, cls)

    def grow(self, container: Node, lowered: Expr, grown: Expr) -> None:
        """Record that an array or a hash, whose value is `lowered`, gets another element, and so may be `grown`."""
        name, cls = self.spelling(container), self.context.cls
        if container.type == "identifier" and (variable := self.scope.find(name)) is not None:
            if (more := self._if_made_like(variable.assigned[0], grown)) is not None:
                self.assign(container, union([self.name(name), more]) if self.own_variable(name) else more)
        elif container.type == "instance_variable" and cls is not None:
            held = self.member_of(cls, name, DATA_KINDS)
            first = self.assigned_so_far(held)[:1] if held else []
            if held and first and (more := self._if_made_like(first[0], grown)) is not None:
                self.add_value(held, more)
        elif container.type in CONSTANTS:
            self.write(lowered, grown, Kind.ADDITION)
        elif type(read := self._unwrapped(lowered)) is Call and not read.arguments:  # an attribute's reader
            self.write(read.callee, grown, Kind.ADDITION)

    def is_container_literal(self, value: Expr) -> bool:
        made = self._unwrapped(value)
        return type(made) is Tuple or any(have_one_class(made, standard(name)) for name in ("Array", "Hash"))

    def _if_made_like(self, first: Expr, grown: Expr) -> Expr | None:
        """Returns `grown`, if a container's first value is a literal of that class or a call that may make one."""
        made = self._unwrapped(first)
        if have_one_class(standard("Array") if type(made) is Tuple else made, grown):
            return grown
        return Narrow(grown, first, True) if type(made) is Call else None

    def _unwrapped(self, value: Expr) -> Expr:
        while type(value) is Local:
            value = self.slots[value.slot]
        return value

    def singleton_of(self, value: Expr) -> Definition:
        """The nameless class that holds the methods which are given to one object."""
        made = self.define(Kind.CLASS, "<singleton>")
        made.bases = (value,)
        return made

    def singleton_for(self, written: Node) -> Definition:
        """Lower an object that is given methods of its own, and return the class that holds them."""
        made = self.singleton_of(self.lower(written))
        self.mix_into_local(written, instance_of(made))
        return made

    def mix_into_local(self, written: Node, mixin: Expr) -> None:
        """From here on, the object in a local may answer with the methods of `mixin`."""
        if written.type == "identifier" and self.scope.find(self.text(written)) is not None:
            self.assign(written, union([self.name(self.text(written)), mixin]))

    def reopened(self, constant: Node, value: Expr) -> Definition:
        """A part of the class that a constant names, to which members are added from outside its body."""
        name = self.text(constant).rpartition("::")[2]
        made = self.define(Kind.EXTENSION, name, parent=self.module)
        made.extended = Typed(value, ())
        return made

    def receiver_in(self, cls: Definition | None, *, is_static: bool) -> Expr:
        if cls is None:
            return OBJECT
        return ClassOf(Self(cls.index)) if is_static else Self(cls.index)

    @property
    def defined_on(self) -> Expr:
        """The receiver of the methods that `def` defines here."""
        return self.receiver_in(self.context.cls, is_static=self.context.is_static)


def name_token(node: Node) -> Node | None:
    """The token of `:name` or `"name"`."""
    if node.type in _QUOTED and node.named_child_count == 1 and node.named_children[0].type == "string_content":
        return node.named_children[0]
    return node if node.type == "simple_symbol" else None
