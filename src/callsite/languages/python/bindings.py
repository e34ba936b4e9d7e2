"""The names that a Python module or function binds, read from its syntax before the walk has got to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msgspec import Struct
from tree_sitter import Node

_COMPOUND = frozenset({
    "block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause",
    "with_statement", "for_statement", "while_statement",
})  # fmt: skip
_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern")


class Bindings(Struct):
    own: set[str]
    """The names that it defines or assigns."""
    imported: dict[str, str]
    """For each name that a `from` import binds, the name that it has in its module."""
    redefined: set[str]
    """The imported names that a later function or class takes over, under no condition."""


def bindings_in(body: Node, text: Callable[[Node], str]) -> Bindings:
    found = Bindings(set(), {}, set())
    for outermost in body.named_children:
        for statement in _statements(outermost):
            _add(found, statement, text, is_conditional=statement is not outermost)
    return found


def _statements(outermost: Node) -> Iterator[Node]:
    """Yields a statement and those inside it that run in the same scope, in the order of the source."""
    pending = [outermost]
    while pending:
        node = pending.pop()
        yield node
        if node.type in _COMPOUND:
            pending += reversed(node.named_children)


def _add(found: Bindings, statement: Node, text: Callable[[Node], str], *, is_conditional: bool) -> None:
    kind = statement.type
    if kind in _DEFINITIONS:
        definition = statement.child_by_field_name("definition") or statement
        for name in map(text, definition.children_by_field_name("name")):
            found.own.add(name)
            if name in found.imported and not is_conditional:
                found.redefined.add(name)
    elif kind == "import_from_statement":
        for imported in statement.children_by_field_name("name"):
            name = text(imported.child_by_field_name("alias") or imported)
            found.imported[name] = text(imported.child_by_field_name("name") or imported)
            found.redefined.discard(name)
    elif kind == "for_statement":
        found.own.update(map(text, _targets(statement)))
    elif kind == "expression_statement" and (inner := statement.child(0)) is not None and inner.type == "assignment":
        found.own.update(map(text, _targets(inner)))


def _targets(statement: Node) -> list[Node]:
    left = statement.child_by_field_name("left")
    if left is None:
        return []
    return left.named_children if left.type in _TARGET_LISTS else [left]
