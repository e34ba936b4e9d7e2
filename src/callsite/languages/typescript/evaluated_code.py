"""The variables that a direct call of `eval` may assign."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING
from callsite.languages.syntax import operands
from callsite.languages.typescript.lowering import Lowering, string_text

_NAME = re.compile(r"(?<![\w$.])[\w$]+")
_ASSIGNS = re.compile(r"(?<![=!])=(?![=>])|\bfor\b|\bfunction\b")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_SCOPES = ("program", "statement_block", "switch_body", "for_statement")
_HOLDS_DECLARATIONS = ("export_statement", "switch_case", "switch_default")


def doubt_assigned(b: Lowering, call: Node) -> None:
    """Let each variable in scope hold anything. Code that is written out can assign only those that it names."""
    code = string_text(b, next(iter(operands(call.children[-1])), None))
    if code is not None and not _ASSIGNS.search(code):
        return
    spelled = None if code is None else set(_NAME.findall(code))
    for name in dict.fromkeys(map(b.text, _assignable(call, with_classes=code is not None))):
        if spelled is None or name in spelled:
            b.write_outer_variable(name, ANYTHING)


def _assignable(call: Node, *, with_classes: bool) -> Iterator[Node]:
    """Yields the names of the parameters, and of the variables but constants, that are declared around a call."""
    around = call.parent
    while around is not None:
        for parameters in (*around.children_by_field_name("parameters"), *around.children_by_field_name("parameter")):
            yield from _bound_by(parameters)
        pending = around.named_children if around.type in _SCOPES else []
        for statement in pending:
            if statement.type in _HOLDS_DECLARATIONS:
                pending += statement.named_children
            elif statement.type.endswith("_declaration") and statement.children[0].type in ("let", "var"):
                yield from (name for each in operands(statement) for name in _bound_by(each.children[0]))
            elif statement.type == "function_declaration" or (with_classes and statement.type == "class_declaration"):
                yield from statement.children_by_field_name("name")
        around = around.parent


def _bound_by(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    for node in pending:
        if node.type in _NAMES:
            yield node
        default = node.child_by_field_name("right") or (
            node.child_by_field_name("value") if node.type.endswith("_parameter") else None
        )
        pending += (child for child in node.named_children if child != default)
