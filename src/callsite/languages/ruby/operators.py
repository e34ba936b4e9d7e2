"""The methods that Ruby calls for an operator or a subscript."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import NOTHING, Expr, Literal
from callsite.languages.ruby.lowering import Lowering

UNARY = {"-": "-@", "+": "+@", "!": "!", "not": "!", "~": "~"}
"""The method that each unary operator calls."""
SPLATS = {"*": "to_a", "**": "to_hash"}
"""The method with which each splat converts its operand."""
_NEGATED = {"!=": "==", "!~": "=~"}
_COMPARABLE = frozenset({"<", "<=", ">", ">="})


def operate(b: Lowering, span: Node, token: Node, owner: Expr, name: str, *arguments: Expr) -> Expr:
    """Record that a token calls a method, and return the result."""
    return b.operator_call(span, token, name, b.member(owner, name), *arguments)


def match_case(b: Lowering, written: Node, pattern: Expr, subject: Expr) -> None:
    """Record the `===` with which a pattern tests a subject. Its token is the keyword or the sign before it."""
    if type(pattern) is not Literal and pattern is not NOTHING:
        operate(b, written, written.prev_sibling or written, pattern, "===", subject)


def compare(b: Lowering, span: Node, token: Node, left: Expr, right: Expr) -> None:
    """Record a comparison, and the method that Ruby derives it from where a class does not define it."""
    name = token.type
    if type(left) is Literal or right is NOTHING:
        return
    operate(b, span, token, left, name, right)
    if basis := "<=>" if name in _COMPARABLE else _NEGATED.get(name):
        b.operator_call(span, token, basis, b.first_of(b.member(left, name), b.member(left, basis)), right)
