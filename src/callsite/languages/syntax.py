"""Grammars, and the tables that send each kind of node to the function that lowers it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container
from functools import cached_property
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any, TypeVar

from tree_sitter import Language, Node, Parser

from callsite.facts.expressions import Expr

Handler = Callable[[Any, Node], Expr | None]
_H = TypeVar("_H", bound=Handler)


class Handlers:
    """A language's handlers by node type. `@on("call")` adds one; it returns the node's value, if it has any."""

    def __init__(self) -> None:
        self.by_type: dict[str, Handler] = {}

    def __call__(self, *node_types: str) -> Callable[[_H], _H]:
        def register(handler: _H) -> _H:
            self.by_type.update(dict.fromkeys(node_types, handler))
            return handler

        return register


class Grammar:
    """A tree-sitter grammar, imported when it first parses."""

    def __init__(self, module: str, handlers: Handlers, entry: str = "language") -> None:
        self._module, self._entry, self._handlers = module, entry, handlers

    @cached_property
    def language(self) -> Language:
        return Language(getattr(_compiled_part(self._module), self._entry)())

    @cached_property
    def handlers(self) -> dict[int, Handler]:
        """The handlers by `Node.kind_id`, which is cheaper to read than `Node.type`."""
        by_type, language = self._handlers.by_type, self.language
        named = (kind for kind in range(language.node_kind_count) if language.node_kind_is_named(kind))
        return {kind: by_type[name] for kind in named if (name := language.node_kind_for_id(kind)) in by_type}

    def parse(self, source: bytes) -> Node:
        return Parser(self.language).parse(source).root_node


def _compiled_part(package: str) -> ModuleType:
    """Import only a grammar's extension module. Its package takes 20 ms, to load queries that we do not use."""
    whole = find_spec(package)
    spec = whole and PathFinder.find_spec(f"{package}._binding", whole.submodule_search_locations or ())
    return module_from_spec(spec) if spec and package not in sys.modules else import_module(package)


def encode(text: str) -> bytes:
    """The bytes to parse. A NUL would make the parser lose the next definition."""
    return text.replace("\0", " ").encode("utf-8", "replace")


def operands(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """Returns a child that the grammar promises. Only a broken tree lacks it, and `Builder.lower_file` expects that."""
    found = node.child_by_field_name(name)
    if found is None:
        raise LookupError(name)
    return found


def is_nested_deeper(top: Node, limit: int, chains: Container[str]) -> bool:
    """Whether a path down from a node is longer than the limit. A chain such as `a + b + c` is one step.

    Only the few subtrees that are large enough to hold such a path are walked.
    """
    pending = [(top, limit)] if top.descendant_count > limit else []
    while pending:
        node, steps_left = pending.pop()
        if steps_left <= 0:
            return True
        chain = node.type if node.type in chains else None
        for position, child in enumerate(node.named_children):
            if child.descendant_count >= steps_left:
                continues_chain = position == 0 and chain is not None and child.type == chain
                pending.append((child, steps_left if continues_chain else steps_left - 1))
    return False


def first_error(root: Node) -> Node:
    """The first node that the grammar could not make sense of."""
    node = root
    while not node.is_error and (inner := next((child for child in node.children if child.has_error), None)):
        node = inner
    return node


def comment_above(node: Node, *skipped: str) -> str | None:
    """The comments that end on the line above a declaration, without their markers.

    Siblings of the `skipped` types, such as attributes, may stand between.
    """
    comments: list[str] = []
    line, before = node.start_point[0], node.prev_named_sibling
    while before is not None and before.end_point[0] >= line - 1:
        if "comment" not in before.type and before.type not in skipped:
            break
        line, earlier = before.start_point[0], before.prev_named_sibling
        if earlier is not None and earlier.end_point[0] == line and earlier.end_point[1] > 0:
            break  # it trails the code before it
        if before.type not in skipped:
            comments.append((before.text or b"").decode("utf-8", "replace").rstrip().removesuffix("*/"))
        before = earlier
    lines = (text.strip().lstrip("/*#!").removeprefix(" ") for each in reversed(comments) for text in each.split("\n"))
    return "\n".join(lines).strip() or None
