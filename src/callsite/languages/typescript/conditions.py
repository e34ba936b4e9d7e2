"""Tests and the operators that branch. Each test is lowered once, to what its outcome would tell about types."""

from __future__ import annotations

import re
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Defined,
    Expr,
    Member,
    Typed,
    Written,
    is_literal,
    joined,
    or_else,
    standard,
    union,
)
from callsite.languages.syntax import field
from callsite.languages.typescript.lowering import BOOLEAN, NUMBER, STRING, Lowering, on, string_text, unwrapped
from callsite.languages.typescript.urls import prefix_test


class _Tag(NamedTuple):
    """A member, and the string or the enum member that it is compared with."""

    member: str
    tag: str


class Fact(Struct, frozen=True, gc=False):
    """That a value is, or is not, of a type."""

    subject: Expr
    about: Expr | _Tag
    """The type, a call that may be a type guard, or the tag in a member."""
    holds: bool


class Outcomes(Struct, frozen=True, gc=False):
    """The facts that follow from each outcome of a test."""

    if_true: tuple[Fact, ...] = ()
    if_false: tuple[Fact, ...] = ()


class Subject(Struct, frozen=True, gc=False):
    """What a comparison or a `switch` looks at."""

    value: Expr
    is_typeof: bool
    """Whether it looks at the `typeof` of the value."""


_NO_FACTS = Outcomes()
_GUARD_NAME = re.compile(r"_*(is|has|assert|can|check|looks|instanceOf)|.*[a-z]Is[A-Z]")
_PRIMITIVES = {"string": "String", "number": "Number", "boolean": "Boolean", "symbol": "Symbol"}
_EQUALITIES = {"===": True, "==": True, "!==": False, "!=": False}
_COMPARISONS = frozenset({"<", ">", "<=", ">=", "in"})
_LOGICAL = frozenset({"&&", "||", "??"})


def test(b: Lowering, node: Node | None) -> Outcomes:
    if node is None:
        return _NO_FACTS
    _, outcomes = _condition(b, node)
    return outcomes


def assume(b: Lowering, outcomes: Outcomes, *, holds: bool) -> None:
    for fact in outcomes.if_true if holds else outcomes.if_false:
        about = fact.about
        if isinstance(about, _Tag):
            b.tag(fact.subject, about.member, about.tag, holds=fact.holds)
        elif type(about) is Call:
            b.guard(fact.subject, about, holds=fact.holds)
        else:
            b.narrow(fact.subject, about, holds=fact.holds)


def _either_way(subject: Expr, about: Expr | _Tag, *, holds: bool = True) -> Outcomes:
    return Outcomes((Fact(subject, about, holds),), (Fact(subject, about, not holds),))


def guarded(b: Lowering, call: Node, value: Expr) -> Outcomes:
    """The outcomes of a call whose name suggests a type guard. Its declaration decides whether it is one."""
    if (tested := prefix_test(call, value, b.source)) is not None:
        return _either_way(*tested)
    if type(value) is Call and value.arguments and _GUARD_NAME.match(b.text(call.children[0]).rpartition(".")[2]):
        return _either_way(value.arguments[0], value)
    return _NO_FACTS


def _condition(b: Lowering, written: Node) -> tuple[Expr, Outcomes]:
    node = unwrapped(written)
    kind = node.type
    if kind == "binary_expression":
        return _binary(b, node)
    if kind == "unary_expression" and node.children[0].type == "!":
        negated = test(b, node.children[-1])
        return BOOLEAN, Outcomes(negated.if_false, negated.if_true)
    value = b.lower(written)
    return value, guarded(b, node, value) if kind == "call_expression" else _NO_FACTS


def _binary(b: Lowering, node: Node) -> tuple[Expr, Outcomes]:
    parts, operator = node.children, field(node, "operator").type
    if operator in _LOGICAL:
        return _logical(b, parts[0], operator, parts[-1])
    if operator in _EQUALITIES:
        return BOOLEAN, equality(b, subject_of(b, parts[0]), parts[-1], holds=_EQUALITIES[operator])
    if operator == "instanceof":
        return BOOLEAN, _either_way(b.lower(parts[0]), Typed(b.lower(parts[-1]), ()))
    rest = [parts[-1]]
    while operator == "+" and parts[0].type == "binary_expression" and field(parts[0], "operator").type == "+":
        parts = parts[0].children  # a long concatenation is nested too deeply to recurse into
        rest.append(parts[-1])
    values = [b.lower(each) for each in (parts[0], *reversed(rest))]
    if operator == "+":
        is_string = any(is_literal(value.value if type(value) is Written else value, "String") for value in values)
        return joined(STRING if is_string else union([STRING, NUMBER]), values), _NO_FACTS
    return BOOLEAN if operator in _COMPARISONS else NUMBER, _NO_FACTS


def subject_of(b: Lowering, node: Node) -> Subject:
    """Lower the left side of a comparison, or the value of a `switch`."""
    node = unwrapped(node)
    is_typeof = node.type == "unary_expression" and node.children[0].type == "typeof"
    return Subject(b.lower(node.children[-1] if is_typeof else node), is_typeof)


def equality(b: Lowering, subject: Subject, other: Node, *, holds: bool = True) -> Outcomes:
    value, is_typeof = subject.value, subject.is_typeof
    compared, text = b.lower(other), string_text(b, other)
    if is_typeof and text in _PRIMITIVES:
        return _either_way(value, standard(_PRIMITIVES[text]), holds=holds)
    if is_typeof and text == "function":
        # Being a function says less than whatever else is known, so only the other outcome narrows.
        facts = (Fact(value, Defined(b.define(Kind.FUNCTION, "<type>").index), holds=False),)
        return Outcomes(if_false=facts) if holds else Outcomes(if_true=facts)
    tag = f".{compared.name}" if type(compared) is Member and other.type == "member_expression" else text
    if tag and not is_typeof and type(value) is Member:
        return _either_way(value.owner, _Tag(value.name, tag), holds=holds)
    return _NO_FACTS


def _logical(b: Lowering, first: Node, operator: str, second: Node) -> tuple[Expr, Outcomes]:
    left, of_left = _condition(b, first)
    skipped = b.fork()
    if operator != "??":
        assume(b, of_left, holds=operator == "&&")
    right, of_right = _condition(b, second)
    b.join([skipped])
    if operator == "&&":
        return right, Outcomes(if_true=of_left.if_true + of_right.if_true)
    if b.is_typed and second.type in ("object", "array") and not second.named_child_count:
        right = NOTHING  # `x ?? []` has the type of `x`
    b.expect(right, left)
    outcomes = Outcomes(if_false=of_left.if_false + of_right.if_false) if operator == "||" else _NO_FACTS
    return or_else(left, right), outcomes


@on("binary_expression")
def _operation(b: Lowering, node: Node) -> Expr:
    value, _ = _binary(b, node)
    return value


@on("unary_expression", "update_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    operand = b.lower(field(node, "argument"))
    if node.children[0].type == "delete" and type(operand) is Member and type(operand.owner) is Typed:
        b.write(operand, ANYTHING)  # what a prototype loses, its base may have
    return {"!": BOOLEAN, "delete": BOOLEAN, "typeof": STRING, "void": NOTHING}.get(node.children[0].type, NUMBER)


@on("ternary_expression")
def _ternary(b: Lowering, node: Node) -> Expr:
    outcomes = test(b, node.children[0])
    otherwise = b.fork()
    assume(b, outcomes, holds=True)
    first = b.lower(field(node, "consequence"))
    taken = b.resume(otherwise)
    assume(b, outcomes, holds=False)
    second = b.lower(field(node, "alternative"))
    b.join([taken])
    return union([first, second])
