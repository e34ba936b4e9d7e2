"""The state of one C# file's walk."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Definition, Parameter
from callsite.facts.expressions import ANYTHING, Expr
from callsite.facts.files import FileFacts
from callsite.languages.class_based import ClassBuilder
from callsite.languages.csharp.rules import RULES
from callsite.languages.escaped_names import drop_marks
from callsite.languages.syntax import Grammar, Handlers

on = Handlers()
GRAMMAR = Grammar("tree_sitter_c_sharp", on)
_ESCAPED = re.compile(rb"@(\w+)")


class ExtensionBlock(NamedTuple):
    """What the members of an `extension` block share."""

    receiver: Parameter
    name_start: int
    type_parameters: tuple[int, ...]


class Lowering(ClassBuilder):
    CHAINS = frozenset({"binary_expression"})

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, "csharp", text, RULES, GRAMMAR)
        self.namespace = ""
        self.local_functions: dict[int, Definition] = {}
        """The local functions that are declared so far, by the offset of their statements."""
        self.tested: Expr = ANYTHING
        """What stands before the innermost `?.`, or what the innermost pattern is matched against."""
        self.extension: ExtensionBlock | None = None
        """The block whose members are being lowered."""

    @cached_property
    def declares_field(self) -> bool:
        """Whether something is named `field` here, which in a property is otherwise the keyword of C# 14."""
        return re.search(rb"(?<!return)(?<![=\s]>)(?<=[\w>?\]]) field\s*[;=,)]", self.source) is not None

    def lower(self, node: Node | None) -> Expr:
        if node is None or node.is_named:
            return super().lower(node)
        # The grammar gives these two no named node.
        return self.this() if node.type == "this" else self.base() if node.type == "base" else ANYTHING

    def spelling(self, name: Node) -> str:
        if name.type == "operator" and name.parent and (token := name.parent.child_by_field_name("operator")):
            return f"operator{self.text(token)}"
        return self.text(name).removeprefix("@")

    def finish(self) -> FileFacts:
        drop_marks(self, _ESCAPED)
        return super().finish()

    def lower_against(self, subject: Expr, node: Node | None) -> Expr:
        outer, self.tested = self.tested, subject
        value = self.lower(node)
        self.tested = outer
        return value
