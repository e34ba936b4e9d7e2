"""What a module's own `__getattr__` answers for the names that the module lacks (PEP 562)."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Call, Expr, Local, ParameterValue
from callsite.facts.locating import FORWARDED, UNFOLLOWED, answer_name
from callsite.languages.python.lowering import Lowering
from callsite.languages.python.special_forms import Bound, Origin, bound
from callsite.languages.syntax import operands

MODULE_FALLBACK = "__getattr__"


def record_answer(b: Lowering, returned: Node, value: Expr) -> None:
    """Gives the module a hidden member for one value that its `__getattr__` returns."""
    if (asked := _name_tested_around(b, returned)) is not None:
        name = answer_name(asked)
    elif type(value) is Call and _is_forwarding(b, returned):
        name, value = FORWARDED, value.arguments[0]
    else:
        name = UNFOLLOWED
    answer = b.define(Kind.VARIABLE, name, parent=b.module)
    answer.value = value
    b.add_member(b.module, answer, name)


def _is_asked_name(b: Lowering, node: Node) -> bool:
    """Whether a node is the function's parameter, as it was passed."""
    held = b.value_of(b.text(node)) if node.type == "identifier" else None
    return type(held) is Local and b.slots[held.slot] == ParameterValue(b.owner.index, 0)


def _is_forwarding(b: Lowering, returned: Node) -> bool:
    """Whether it is `getattr(other, name)`."""
    if returned.type != "call" or bound(b, returned) != Bound("getattr", Origin.STANDARD):
        return False
    arguments = operands(returned.children[-1])
    return len(arguments) == 2 and _is_asked_name(b, arguments[1])


def _name_tested_around(b: Lowering, node: Node) -> str | None:
    """Returns `text` for a node that lies under `if name == "text":`."""
    while (parent := node.parent) is not None and parent.type != "function_definition":
        if parent.type in ("if_statement", "elif_clause") and node == parent.child_by_field_name("consequence"):
            match condition.children if (condition := parent.child_by_field_name("condition")) else []:
                case [left, operator, right] if operator.type == "==" and _is_asked_name(b, left):
                    if right.type == "string" and right.child_count == 3 and b.text(right.children[1]).isidentifier():
                        return b.text(right.children[1])
        node = parent
    return None
