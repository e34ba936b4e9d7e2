"""The state of one Kotlin file's walk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import ANYTHING, Expr, Extended, First, LambdaReceiver, Local, Member, Name, Narrow
from callsite.facts.files import FileFacts, extension_namespace
from callsite.languages.class_based import ClassBuilder
from callsite.languages.escaped_names import drop_marks
from callsite.languages.kotlin.rules import RULES, STUB_PATH
from callsite.languages.locals import Variable
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_kotlin", on)
_ESCAPED = re.compile(rb"`(\w+)`")


class Lowering(ClassBuilder):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "kotlin", text, RULES, GRAMMAR)
        self.is_stub = path == STUB_PATH
        self.package = ""
        self.facade = self.module
        """The class through which Java sees the file's top level."""
        self.receivers: list[tuple[str, Local]] = []
        """What `this` can be here, outermost first, each with its label."""
        self.label = ""
        """The label of the lambdas that are passed to the call being lowered: by default, the name of its callee."""
        self.labelled: list[tuple[str, Definition]] = []
        """The functions that a `return` can leave. A lambda has a label, and a `fun` has none."""
        self.imports: set[str] = set()
        self.foreign_imports: set[str] = set()
        """The imported names that do not come from Kotlin's own libraries, and so hide their namesakes there."""
        self.callables: set[Variable] = set()
        """The locals that are declared to hold functions. No other local hides a function of its name."""
        self.initial: dict[str, Expr] = {}
        """The parameters of the primary constructor, which only initializers see."""
        self.contexts: dict[int, Node] = {}
        """The context parameters of declarations, which are no part of the tree, by the offset of their keywords."""
        self._stand_ins: dict[Expr, Expr] = {}

    def text(self, node: Node) -> str:
        """A name means the same with backticks as without."""
        text = super().text(node)
        return text.strip("`") if "`" in text and node.type == "identifier" else text

    def finish(self) -> FileFacts:
        drop_marks(self, _ESCAPED)
        return super().finish()

    @property
    def is_local(self) -> bool:
        """Whether a declaration here is in a function or a block, and so no member."""
        return self.in_function or self.scope.function is not self.scope

    def has_own_class(self, name: str, use: Node) -> bool:
        """Whether the file declares or imports a class that hides a standard one, such as `Unit`."""
        if self.is_stub:
            return False
        declarations = self.declarations_named(name, use)
        return name in self.foreign_imports or any(each.type != "function_declaration" for each in declarations)

    @contextmanager
    def receiving(self, label: str, receiver: Expr | None, *, is_scope: bool = True) -> Iterator[None]:
        """Add an implicit receiver. A class is a scope already, and any other needs one for its member extensions."""
        if receiver is None:
            yield
            return
        scope, container = self.scope, self.scope.container
        if is_scope:
            holder = self.define(Kind.EXTENSION, "<receiver>", parent=self.definitions[container])
            holder.extended, scope.container = receiver, holder.index
        self.receivers.append((label, self.slot(receiver)))
        try:
            yield
        finally:
            self.receivers.pop()
            scope.container = container

    def this_at(self, label: str | None) -> Expr:
        """Returns `this` or `this@label`. A lambda may prove to have no receiver, and then the next one counts."""
        found = [value for name, value in reversed(self.receivers) if label in (None, name)]
        if len(found) > 1 and type(self.slots[found[0].slot]) is LambdaReceiver:
            return self.stable(First(tuple(map(self.narrowed, found))))
        return self.narrowed(found[0]) if found else ANYTHING

    def narrowed(self, value: Expr) -> Expr:
        while value in self.state:
            value = self.state[value]
        return value

    def forget_casts(self, assigned: Expr) -> None:
        """End the smart casts of a variable, given the value that they had led to."""
        self.state.pop(assigned, None)
        while type(assigned) is Local and type(cast := self.slots[assigned.slot]) is Narrow:
            assigned = cast.value
            self.state.pop(assigned, None)

    def stable(self, value: Expr) -> Expr:
        """Returns the same slot for every read of a property, so that a smart cast holds for the later ones."""
        if value not in self._stand_ins:
            self._stand_ins[value] = self.slot(value)
        return self.narrowed(self._stand_ins[value])

    def implicit(self, name: str, *accessors: str) -> list[Expr]:
        """What a bare name may be, nearest first: a member or an extension of each receiver, or a top-level name."""
        scope = self.scope.container
        options = [Extended(self.narrowed(each), name, scope, accessors) for _, each in reversed(self.receivers)]
        if name[:1].isupper() or name in self.imports:  # so that a library's name is not taken for a member
            return [Name(name, scope if name[:1].isupper() else 0), *options]
        return [*options, Name(name, 0)]

    def imported(self, target: Member, alias: str | None) -> Expr:
        name, extension = alias or target.name, Member(target.owner, extension_namespace(target.name))
        self.imports.add(name)
        made = self.alias(extension_namespace(name), extension, self.module)
        if alias is not None:
            self.publish(extension_namespace(""), name, made)
        return self.first_of(target, extension)

    def enter_inside(self, made: Definition) -> None:
        """Start on a lambda or a local declaration, in which the smart casts around it still hold."""
        state = self.fork()
        self.enter(made)
        self.state = state

    def declare_local(self, name: str, value: Expr, *, is_callable: bool) -> None:
        variable = self.declare(name, value, fixed=True)
        if is_callable:
            self.callables.add(variable)


def getters(name: str) -> tuple[str, ...]:
    """The Java methods that a property of this name may stand for."""
    if not name[:1].islower():
        return ()
    return (name,) if name[:2] == "is" and name[2:3].isupper() else (f"get{name[0].upper()}{name[1:]}",)


def setter(name: str) -> str:
    return "set" + (name[2:] if getters(name) == (name,) else name[:1].upper() + name[1:])
