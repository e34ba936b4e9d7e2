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
        self.package = ""
        self.uses_lombok = "import lombok." in text
        self.annotations: dict[int, list[str]] = {}
        """The names of each field's annotations."""
        self.yielded: list[Expr] = []
        """The values of the innermost `switch`."""

    def spelling(self, name: Node) -> str:
        # A stub declares `int` and arrays as classes, under names that the grammar accepts.
        return self.text(name).removeprefix("$") if self.path == STUB_PATH else self.text(name)
