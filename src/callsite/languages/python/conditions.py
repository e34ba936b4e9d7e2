"""Python's conditions. Each is lowered once, to what its being true or false would say about types."""

from __future__ import annotations

import re
from collections import Counter

from msgspec import Struct
from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    ClassOf,
    Expr,
    IfDefined,
    Literal,
    Member,
    Tuple,
    Typed,
    or_else,
    union,
)
from callsite.languages.python.lowering import Lowering, on
from callsite.languages.python.special_forms import Origin, bound
from callsite.languages.syntax import operands

_CLASS_TESTS = ("isinstance", "issubclass")
_MAY_BE_BUILT_IN = (Origin.STANDARD, Origin.STANDARD_OR_WILDCARD)
_RICH_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_FIELD_ASSIGNMENT = re.compile(rb"(\.\w+) *(?::[^=\n]{1,80})?=(?!=)")
_GLOBAL_STATEMENT = re.compile(rb"\bglobal ([\w, ]+)")
BOOL: Expr = Literal("bool", None)


class Narrowing(Struct, frozen=True, gc=False):
    """What one branch of a condition knows about the type of one expression."""

    subject: Expr
    tested: Expr
    """A type, or a call that may be a type guard."""
    holds: bool
    """Whether the subject is of that type."""


class Narrowings(Struct, frozen=True, gc=False):
    """What is known on each side of a condition."""

    if_true: tuple[Narrowing, ...] = ()
    if_false: tuple[Narrowing, ...] = ()


_NO_NARROWINGS = Narrowings()


def test(b: Lowering, node: Node | None) -> Narrowings:
    return _NO_NARROWINGS if node is None else _condition(b, node, is_kept=False)[1]


def assume(b: Lowering, narrowings: Narrowings, *, holds: bool) -> None:
    """Go on in the branch where the condition holds, or in the one where it does not."""
    for each in narrowings.if_true if holds else narrowings.if_false:
        if type(each.tested) is Call:
            b.guard(each.subject, each.tested, holds=each.holds)
        else:
            b.narrow(each.subject, each.tested, holds=each.holds)


def instances_of(classes: Expr) -> Expr:
    if type(classes) is Tuple:
        return union(instances_of(each) for each in classes.items)
    if type(classes) is Call and type(classes.callee) is Member and classes.callee.name == "__or__":
        return union([instances_of(classes.callee.owner), instances_of(classes.arguments[0])])
    return Typed(classes, ())


def _condition(b: Lowering, node: Node, *, is_kept: bool) -> tuple[Expr, Narrowings]:
    """`is_kept` says whether its value is used, and not only its truth."""
    kind = node.type
    if kind == "not_operator":
        negated = test(b, node.children[-1])
        return BOOL, Narrowings(negated.if_false, negated.if_true)
    if kind == "parenthesized_expression" and node.named_child_count == 1:
        return _condition(b, node.named_children[0], is_kept=is_kept)
    if kind == "boolean_operator":
        return _both(b, node, is_kept=is_kept)
    value = b.lower(node)
    if kind != "call" or type(value) is not Call or not value.arguments:
        return value, _NO_NARROWINGS
    name, arguments = b.text(node.children[0]), value.arguments
    called = bound(b, node) if name.endswith(_CLASS_TESTS) or name in b.renamed else None
    if called is not None and called.origin in _MAY_BE_BUILT_IN and called.name in _CLASS_TESTS and len(arguments) == 2:
        wanted = instances_of(arguments[1])
        about = wanted if called.name == "isinstance" else ClassOf(wanted)
    elif name.rpartition(".")[2].lstrip("_").startswith("is"):
        about = value
    else:
        return value, _NO_NARROWINGS
    if _is_assigned_elsewhere(b, node, arguments[0]):
        b.reassignable.add(arguments[0])
    return value, Narrowings((Narrowing(arguments[0], about, True),), (Narrowing(arguments[0], about, False),))


def _is_assigned_elsewhere(b: Lowering, test: Node, subject: Expr) -> bool:
    """Whether the file may assign a tested field a second time, or declares a tested variable `global`."""
    if b.assignment_counts is None:
        b.assignment_counts = Counter(_FIELD_ASSIGNMENT.findall(b.source))
        for names in _GLOBAL_STATEMENT.findall(b.source):
            b.assignment_counts.update(names.replace(b",", b" ").split())
    if type(subject) is Member:
        return b.assignment_counts[f".{subject.name}".encode()] > 1
    return any(b.assignment_counts[each.text or b""] for each in operands(test.children[-1])[:1])


def _both(b: Lowering, node: Node, *, is_kept: bool) -> tuple[Expr, Narrowings]:
    operator = node.child_by_field_name("operator")
    is_and = operator is not None and operator.type == "and"
    left, first = _condition(b, node.children[0], is_kept=is_kept)
    may_assign = b.source.find(b":=", node.children[-1].start_byte, node.end_byte) >= 0
    before = b.fork() if first.if_true or first.if_false or may_assign else None
    assume(b, first, holds=is_and)
    right, second = _condition(b, node.children[-1], is_kept=is_kept)
    if before is not None:
        b.join([before])
    if is_and:
        value = union([_if_falsy(b, left), right]) if is_kept else right
        return value, Narrowings(if_true=first.if_true + second.if_true)
    return or_else(left, right), Narrowings(if_false=first.if_false + second.if_false)


def _if_falsy(b: Lowering, value: Expr) -> Expr:
    """Returns the value if a class of the project can make it false, and else null."""
    if value in (BOOL, ANYTHING):
        return NOTHING
    held = b.slot(value)
    return IfDefined(Member(held, "__bool__"), held, IfDefined(Member(held, "__len__"), held, NOTHING))


@on("boolean_operator")
def _boolean(b: Lowering, node: Node) -> Expr:
    return _both(b, node, is_kept=True)[0]


@on("not_operator", "comparison_operator")
def _comparison(b: Lowering, node: Node) -> Expr:
    for part in node.named_children:
        b.lower(part)
    # A class may give `<` and `==` any result, as the columns of a query builder do.
    return ANYTHING if node.child_count == 3 and node.children[1].type in _RICH_COMPARISONS else BOOL


@on("conditional_expression")
def _conditional(b: Lowering, node: Node) -> Expr:
    parts = operands(node)
    if len(parts) != 3:
        return union([b.lower(part) for part in parts])
    narrowings = test(b, parts[1])
    otherwise = b.fork()
    assume(b, narrowings, holds=True)
    first = b.lower(parts[0])
    taken = b.resume(otherwise)
    assume(b, narrowings, holds=False)
    second = b.lower(parts[2])
    b.join([taken])
    return union([first, second])
