"""The state of one Java file's walk."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Expr
from callsite.languages.class_based import ClassBuilder
from callsite.languages.java.rules import RULES, STUB_PATH
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_java", on)


class Lowering(ClassBuilder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "java", text, RULES, GRAMMAR)
        self.named_receivers: set[str] = set()
        """The bare names, other than locals, on which methods are called."""
        self.package = ""
        self.uses_lombok = "lombok." in text
        self.imports: dict[str, str] = {}
        """The whole path of each import of one name, by that name. Only a file that uses Lombok needs it."""
        self.imported_packages: set[str] = set()
        """The paths before the `.*` of the other imports."""
        self.annotations: dict[int, list[Node]] = {}
        """The annotations of each field, by the index of its definition."""
        self.yielded: list[Expr] = []
        """The values of the innermost `switch`."""

    def spelling(self, name: Node) -> str:
        # A stub declares `int` and arrays as classes, under names that the grammar accepts.
        return self.text(name).removeprefix("$") if self.path == STUB_PATH else self.text(name)
