"""Tests and the operators that branch. Each test is lowered once, to what its outcome would tell about types."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import (
    NOTHING,
    Call,
    Defined,
    Expr,
    Member,
    Typed,
    Written,
    is_literal,
    joined,
    standard,
    union,
)
from callsite.languages.typescript.lowering import BOOLEAN, NUMBER, STRING, Lowering, on, part, string_text, unwrapped


class _Tag(NamedTuple):
    """A member, and the string or the enum member that it is compared with."""

    member: str
    tag: str


Fact = tuple[Expr, Expr | _Tag, bool]
"""A subject, a type (or a call that may be a type guard, or the tag in a member), and whether the subject is of it."""
Told = tuple[list[Fact], list[Fact]]

_NO_NEWS: Told = ([], [])
_GUARD_NAME = re.compile(r"_*(is|has|assert|can|check|looks|instanceOf)|.*[a-z]Is[A-Z]")
_PRIMITIVES = {"string": "String", "number": "Number", "boolean": "Boolean", "symbol": "Symbol"}
_EQUALITIES = {"===": True, "==": True, "!==": False, "!=": False}
_COMPARISONS = frozenset({"<", ">", "<=", ">=", "in"})
_LOGICAL = frozenset({"&&", "||", "??"})


def test(b: Lowering, node: Node | None) -> Told:
    return _NO_NEWS if node is None else _condition(b, node)[1]


def assume(b: Lowering, told: Told, *, holds: bool) -> None:
    for subject, about, is_so in told[0 if holds else 1]:
        if isinstance(about, _Tag):
            b.tag(subject, about.member, about.tag, holds=is_so)
        elif type(about) is Call:
            b.guard(subject, about, holds=is_so)
        else:
            b.narrow(subject, about, holds=is_so)


def _told(subject: Expr, about: Expr | _Tag, *, holds: bool = True) -> Told:
    return [(subject, about, holds)], [(subject, about, not holds)]


def guarded(b: Lowering, call: Node, value: Expr) -> Told:
    """What a call tells, if its name suggests a type guard. Its declaration decides whether it is one."""
    if type(value) is Call and value.arguments and _GUARD_NAME.match(b.text(call.children[0]).rpartition(".")[2]):
        return _told(value.arguments[0], value)
    return _NO_NEWS


def _condition(b: Lowering, written: Node) -> tuple[Expr, Told]:
    node = unwrapped(written)
    kind = node.type
    if kind == "binary_expression":
        return _binary(b, node)
    if kind == "unary_expression" and node.children[0].type == "!":
        if_true, if_false = test(b, node.children[-1])
        return BOOLEAN, (if_false, if_true)
    value = b.lower(written)
    return value, guarded(b, node, value) if kind == "call_expression" else _NO_NEWS


def _binary(b: Lowering, node: Node) -> tuple[Expr, Told]:
    parts, operator = node.children, part(node, "operator").type
    if operator in _LOGICAL:
        return _logical(b, parts[0], operator, parts[-1])
    if operator in _EQUALITIES:
        return BOOLEAN, equality(b, subject_of(b, parts[0]), parts[-1], holds=_EQUALITIES[operator])
    if operator == "instanceof":
        return BOOLEAN, _told(b.lower(parts[0]), Typed(b.lower(parts[-1]), ()))
    rest = [parts[-1]]
    while operator == "+" and parts[0].type == "binary_expression" and part(parts[0], "operator").type == "+":
        parts = parts[0].children  # a long concatenation is nested too deeply to recurse into
        rest.append(parts[-1])
    values = [b.lower(each) for each in (parts[0], *reversed(rest))]
    if operator == "+":
        is_string = any(is_literal(value, "String") or type(value) is Written for value in values)
        return joined(STRING, values) if is_string else union([STRING, NUMBER]), _NO_NEWS
    return BOOLEAN if operator in _COMPARISONS else NUMBER, _NO_NEWS


def subject_of(b: Lowering, node: Node) -> tuple[Expr, bool]:
    """What a comparison or a `switch` looks at, and whether it looks at its `typeof`."""
    node = unwrapped(node)
    is_typeof = node.type == "unary_expression" and node.children[0].type == "typeof"
    return b.lower(node.children[-1] if is_typeof else node), is_typeof


def equality(b: Lowering, subject: tuple[Expr, bool], other: Node, *, holds: bool = True) -> Told:
    value, is_typeof = subject
    compared, text = b.lower(other), string_text(b, other)
    if is_typeof and text in _PRIMITIVES:
        return _told(value, standard(_PRIMITIVES[text]), holds=holds)
    if is_typeof and text == "function":
        # Being a function says less than whatever else is known, so only the other outcome is news.
        facts: list[Fact] = [(value, Defined(b.define(Kind.FUNCTION, "<type>").index), False)]
        return ([], facts) if holds else (facts, [])
    tag = f".{compared.name}" if type(compared) is Member and other.type == "member_expression" else text
    if tag and not is_typeof and type(value) is Member:
        return _told(value.owner, _Tag(value.name, tag), holds=holds)
    return _NO_NEWS


def _logical(b: Lowering, first: Node, operator: str, second: Node) -> tuple[Expr, Told]:
    left, before_it = _condition(b, first)
    skipped = b.fork()
    if operator != "??":
        assume(b, before_it, holds=operator == "&&")
    right, after_it = _condition(b, second)
    b.join([skipped])
    if operator == "&&":
        return right, (before_it[0] + after_it[0], [])
    if b.is_typed and second.type in ("object", "array") and not second.named_child_count:
        right = NOTHING  # `x ?? []` has the type of `x`
    b.expect(right, left)
    return union([left, right]), ([], before_it[1] + after_it[1]) if operator == "||" else _NO_NEWS


@on("binary_expression")
def _operation(b: Lowering, node: Node) -> Expr:
    return _binary(b, node)[0]


@on("unary_expression", "update_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    b.lower(part(node, "argument"))
    return {"!": BOOLEAN, "delete": BOOLEAN, "typeof": STRING, "void": NOTHING}.get(node.children[0].type, NUMBER)


@on("ternary_expression")
def _ternary(b: Lowering, node: Node) -> Expr:
    told = test(b, node.children[0])
    otherwise = b.fork()
    assume(b, told, holds=True)
    first = b.lower(part(node, "consequence"))
    taken = b.resume(otherwise)
    assume(b, told, holds=False)
    second = b.lower(part(node, "alternative"))
    b.join([taken])
    return union([first, second])
