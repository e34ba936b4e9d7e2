"""The state of one Go file's walk: its package, its imports, and its locals."""

from __future__ import annotations

from functools import cached_property

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag
from callsite.facts.expressions import Defined, Expr, union
from callsite.facts.files import FileFacts, Use
from callsite.languages.builder import Builder
from callsite.languages.go.rules import RULES
from callsite.languages.locals import Variable
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_go", on)


class Lowering(Builder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "go", text, RULES, GRAMMAR)
        self.root = GRAMMAR.parse(self.source)
        self.is_stub = path.startswith("<")
        self.namespace: str | None = None
        """Where the package's names are published. A stub of standard types has none."""
        self.imported: dict[str, Expr] = {}
        self.extensions: dict[str, Definition] = {}
        """The methods of each receiver, by the receiver's type as it is written."""
        self.called: set[Variable] = set()
        self._reassigned: dict[Variable, list[Expr]] = {}

    def introduce(self, definition: Definition) -> None:
        """Make a declaration visible in its block, or in its whole package."""
        if definition.name == "_":
            return
        self.bind(definition)
        if self.owner is self.module and self.namespace is not None:
            self.publish(self.namespace, definition.name, definition)

    @cached_property
    def function_names(self) -> frozenset[str]:
        """The names of the file's functions, which hide built-ins even above their declarations."""
        functions = [node for node in self.root.named_children if node.type == "function_declaration"]
        return frozenset(self.text(name) for node in functions for name in node.children_by_field_name("name"))

    def is_local(self, name: str) -> bool:
        return self.scope.find(name) is not None

    def package_named(self, node: Node) -> Expr | None:
        """The imported package that a token stands for, if it does."""
        name = self.text(node)
        return self.imported[name] if name in self.imported and not self.is_local(name) else None

    def declare_local(self, name: str, value: Expr) -> None:
        if name != "_":
            self.declare(name, value, fixed=True)

    def assign_name(self, node: Node, value: Expr) -> None:
        name = self.text(node)
        if (variable := self.scope.find(name)) is not None:
            self._reassigned.setdefault(variable, []).append(value)
        elif name != "_":
            self.read(node, Use.WRITE)

    def finish(self) -> FileFacts:
        # A variable keeps its type for life, so what it is assigned later matters only if that is a function.
        for variable, values in self._reassigned.items():
            if variable.fixed and (variable in self.called or any(type(value) is Defined for value in values)):
                first = self.slots[variable.fixed.slot]
                is_only_a_type = type(first) is Defined and not self.definitions[first.definition].is_symbol
                self.slots[variable.fixed.slot] = union(values if is_only_a_type else [first, *values])
        return super().finish()


def visibility(name: str) -> int:
    return Flag.EXPORTED if name[:1].isupper() else 0
