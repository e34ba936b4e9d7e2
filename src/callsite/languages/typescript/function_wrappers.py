"""Calls that return a stand-in for the function that they are given. A model says which these are."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from callsite.languages.syntax import operands


class FunctionWrappers(NamedTuple):
    """The callees, as they are written."""

    callees: frozenset[str] = frozenset()
    untyped: frozenset[str] = frozenset()
    """Those among them that give the function no type, unless they have type arguments."""

    def peel(self, node: Node, source: bytes) -> tuple[list[Node], Node]:
        """Returns the wrappers' calls that an expression starts with, outermost first, and what is inside them."""
        calls = []
        while node.type == "call_expression" and (given := operands(node.children[-1])):
            start, end = node.children[0].byte_range
            if source[start:end].decode("utf-8", "replace") not in self.callees:
                break
            calls.append(node)
            node = given[0]
        return calls, node


NO_WRAPPERS = FunctionWrappers()
