"""The functions that Kotlin calls by convention: operators, iteration, destructuring and delegation."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Expr, IfDefined
from callsite.languages.kotlin.lowering import Lowering

ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
COMPARISONS = {"==": "equals", "!=": "equals", **dict.fromkeys(("<", ">", "<=", ">="), "compareTo")}
RANGES = {"..": "rangeTo", "..<": "rangeUntil"}
UNARY = {"+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec"}
_POSTFIX = ("navigation_expression", "call_expression", "index_expression", "unary_expression")


def operate(b: Lowering, span: Node, token: Node, owner: Expr, name: str, *arguments: Expr) -> Expr:
    """Record that a token calls a function by convention, and return the result."""
    return b.operator_call(span, token, name, b.extended(owner, name), *arguments)


def operate_or(b: Lowering, otherwise: Expr, span: Node, token: Node, owner: Expr, name: str, *arguments: Expr) -> Expr:
    """Like `operate`, where `otherwise` is the result of the standard types' own function."""
    callee = b.extended(owner, name)
    return b.slot(IfDefined(callee, b.operator_call(span, token, name, callee, *arguments), otherwise))


def with_prefixes(b: Lowering, node: Node, value: Expr) -> Expr:
    """Apply the operators that a chain starts with, once the whole chain is lowered.

    The grammar reads `-a.b()` as `(-a).b()`, so the lowering of each link ignores them.
    """
    if b.source[node.start_byte] not in b"+-!" or _is_continued(node):
        return value
    tokens, link = [], node
    while link.type in _POSTFIX:
        first = link.children[0]
        if first.type in UNARY:
            tokens.append(first)
            if link.children[-1].type in _POSTFIX:
                break  # the operand is a chain of its own
        link = first
    for token in tokens:
        value = b.once(value)
        value = operate_or(b, value, node, token, value, UNARY[token.type])
    return value


def _is_continued(node: Node) -> bool:
    parent = node.parent
    return parent is not None and parent.type in _POSTFIX and parent.children[0] == node
