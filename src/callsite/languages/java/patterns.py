"""The scopes of pattern variables. Each is visible only where its pattern has surely matched."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.expressions import Expr
from callsite.languages.class_based import child, children
from callsite.languages.java.lowering import Lowering
from callsite.languages.locals import Variable
from callsite.languages.syntax import field

Variables = dict[str, Variable]

_JUMPS = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement"})
_LOOPS = frozenset({"while_statement", "do_statement", "for_statement"})
_BREAKABLE = _LOOPS | {"enhanced_for_statement", "switch_expression"}


class Matched(NamedTuple):
    """The variables that a condition introduces where it is true, and where it is false."""

    if_true: Variables
    if_false: Variables


def has_pattern(b: Lowering, node: Node) -> bool:
    return b.source.find(b"instanceof", node.start_byte, node.end_byte) >= 0


def is_logical(node: Node) -> bool:
    return node.type == "binary_expression" and field(node, "operator").type in ("&&", "||")


@contextmanager
def in_scope(b: Lowering, variables: Variables) -> Iterator[None]:
    b.open_block()
    b.scope.variables.update(variables)
    try:
        yield
    finally:
        b.close_block()


def lower_with(b: Lowering, variables: Variables, node: Node | None) -> Expr:
    if not variables:
        return b.lower(node)
    with in_scope(b, variables):
        return b.lower(node)


def condition(b: Lowering, node: Node | None) -> Matched:
    """Lower a condition, and leave its variables out of scope."""
    if node is not None and has_pattern(b, node):
        while node.type == "parenthesized_expression":
            node = children(node)[0]
        if node.type == "instanceof_expression":
            return Matched(instance_test(b, node), {})
        if node.type == "unary_expression" and node.children[0].type == "!":
            negated = condition(b, node.children[-1])
            return Matched(negated.if_false, negated.if_true)
        if is_logical(node):
            return _logical(b, node)
    b.lower(node)
    return Matched({}, {})


def instance_test(b: Lowering, node: Node) -> Variables:
    b.lower(node.children[0])
    with in_scope(b, {}):
        declared = b.lower(node.child_by_field_name("right") or node.child_by_field_name("pattern"))
        if (name := node.child_by_field_name("name")) is not None:
            b.declare(b.text(name), declared, fixed=True)
        return b.scope.variables


def _logical(b: Lowering, node: Node) -> Matched:
    """An operand of `&&` runs only if those before it were true, and one of `||` only if they were false."""
    operator, operands = field(node, "operator").type, []
    while node.type == "binary_expression" and field(node, "operator").type == operator:
        operands.append(node.children[-1])
        node = node.children[0]
    with in_scope(b, {}):
        variables = b.scope.variables
        for operand in (node, *reversed(operands)):
            matched = condition(b, operand)
            variables.update(matched.if_true if operator == "&&" else matched.if_false)
    return Matched(variables, {}) if operator == "&&" else Matched({}, variables)


def can_complete(b: Lowering, statement: Node | None) -> bool:
    """Whether control can go on from a statement to the next."""
    if statement is None:
        return True
    kind = statement.type
    if kind in ("block", "synchronized_statement", "catch_clause", "finally_clause", "switch_block_statement_group"):
        return all(can_complete(b, last) for last in children(statement)[-1:])
    if kind == "if_statement":
        return any(can_complete(b, statement.child_by_field_name(part)) for part in ("consequence", "alternative"))
    if kind in ("try_statement", "try_with_resources_statement"):
        parts = [field(statement, "body"), *children(statement, "catch_clause")]
        return any(can_complete(b, part) for part in parts) and can_complete(b, child(statement, "finally_clause"))
    if kind in _LOOPS:
        test = statement.child_by_field_name("condition")
        is_endless = test is None or b.text(test).strip("() ") == "true"
        return not is_endless or has_break(field(statement, "body"))
    if kind == "switch_expression":
        return _switch_can_complete(b, field(statement, "body"))
    return kind not in _JUMPS


def _switch_can_complete(b: Lowering, body: Node) -> bool:
    cases = children(body)
    labels = [label for case in cases for label in children(case, "switch_label")]
    is_exhaustive = any(child(label, "default", "pattern") is not None for label in labels)
    if not is_exhaustive or has_break(body):
        return True
    if cases[-1].type == "switch_rule":
        return any(can_complete(b, children(case)[-1]) for case in cases)
    return can_complete(b, cases[-1])


def has_break(body: Node) -> bool:
    """Whether a `break` with no label leaves the statement that has this body."""
    pending = [body]
    while pending:
        node = pending.pop()
        if node.type == "break_statement" and not children(node):
            return True
        if node.type not in _BREAKABLE:
            pending += node.named_children
    return False
