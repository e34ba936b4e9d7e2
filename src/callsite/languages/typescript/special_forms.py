"""Tells `require`, `Object`, `ReturnType` and their like from what a project defines under the same names.

Declarations are hoisted, so they are looked for in the tree and not in the scopes lowered so far. A parameter, or a
variable such as `const require = createRequire(...)`, hides nothing: that is how the real one is passed around.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.languages.syntax import operands
from callsite.languages.typescript.lowering import FUNCTION_NODES, Lowering
from callsite.languages.typescript.rules import STUB_PATH

_VALUES = frozenset({"function_declaration", "generator_function_declaration", "class_declaration"})
_TYPES = frozenset({"type_alias_declaration", "interface_declaration", "class_declaration"})
_DEFINING_VALUES = FUNCTION_NODES | {"class", "object"}


def is_projects_own(b: Lowering, use: Node, name: str, *, is_type: bool = False) -> bool:
    """Whether the name, where it is used, is defined by this file or imported from another by a relative path."""
    return any(
        name in _defined(b, statement, is_type=is_type) or name in _imported(b, statement)
        for statement in _statements_around(b, use, name)
    )


def _statements_around(b: Lowering, use: Node, name: str) -> Iterator[Node]:
    """The statements of the blocks around a use. In most files the text rules out that any declares the name."""
    if name not in b.may_declare:
        after_keyword = "|".join(f"(?<={keyword} {name})" for keyword in ("function", "class", "type", "interface"))
        declaring = rf"{name}\b(?:\s*(?:[=,}}]|from\b)|{after_keyword})"
        b.may_declare[name] = b.path != STUB_PATH and re.search(declaring.encode(), b.source) is not None
    if not b.may_declare[name]:
        return
    node = use.parent
    while node is not None:
        if node.type in ("program", "statement_block"):
            yield from node.named_children
        node = node.parent


def _defined(b: Lowering, statement: Node, *, is_type: bool) -> Iterator[str]:
    if statement.type == "export_statement":
        statement = statement.child_by_field_name("declaration") or statement
    if statement.type in (_TYPES if is_type else _VALUES):
        yield from map(b.text, statement.children_by_field_name("name"))
    elif not is_type and statement.type in ("lexical_declaration", "variable_declaration"):
        for declarator in operands(statement):
            value = declarator.child_by_field_name("value")
            if value is not None and value.type in _DEFINING_VALUES:
                yield b.text(declarator.children[0])


def _imported(b: Lowering, statement: Node) -> Iterator[str]:
    source = statement.child_by_field_name("source") if statement.type == "import_statement" else None
    if source is None or not b.text(source)[1:].startswith("."):
        return
    pending = operands(statement)
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield b.text(node)
        elif node.type == "import_specifier":
            yield b.text(node.children[-1])
        else:
            pending += operands(node)
