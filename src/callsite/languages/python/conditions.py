"""Python's tests. Each is lowered once, to what its being true and its being false would tell about types."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Call, ClassOf, Expr, Literal, Member, Tuple, Typed, union
from callsite.languages.python.lowering import Lowering, on
from callsite.languages.python.special_forms import Origin, bound
from callsite.languages.syntax import operands

_CLASS_TESTS = ("isinstance", "issubclass")
BOOL: Expr = Literal("bool", None)

Fact = tuple[Expr, Expr, bool]
"""A subject, a type (or a call that may be a type guard), and whether the subject is of it."""
Told = tuple[list[Fact], list[Fact]]


def test(b: Lowering, node: Node | None) -> Told:
    return ([], []) if node is None else _condition(b, node)[1]


def assume(b: Lowering, told: Told, *, holds: bool) -> None:
    for subject, about, is_so in told[0 if holds else 1]:
        if type(about) is Call:
            b.guard(subject, about, holds=is_so)
        else:
            b.narrow(subject, about, holds=is_so)


def instances_of(classes: Expr) -> Expr:
    if type(classes) is Tuple:
        return union(instances_of(each) for each in classes.items)
    if type(classes) is Call and type(classes.callee) is Member and classes.callee.name == "__or__":
        return union([instances_of(classes.callee.owner), instances_of(classes.arguments[0])])
    return Typed(classes, ())


def _condition(b: Lowering, node: Node) -> tuple[Expr, Told]:
    kind = node.type
    if kind == "not_operator":
        if_true, if_false = test(b, node.children[-1])
        return BOOL, (if_false, if_true)
    if kind == "parenthesized_expression" and node.named_child_count == 1:
        return _condition(b, node.named_children[0])
    if kind == "boolean_operator":
        return _both(b, node)
    value = b.lower(node)
    if kind != "call" or type(value) is not Call or not value.arguments:
        return value, ([], [])
    name, arguments = b.text(node.children[0]), value.arguments
    called = bound(b, node) if name.endswith(_CLASS_TESTS) or name in b.renamed else None
    if called is not None and called.origin is Origin.STANDARD and called.name in _CLASS_TESTS and len(arguments) == 2:
        wanted = instances_of(arguments[1])
        about = wanted if called.name == "isinstance" else ClassOf(wanted)
    elif name.rpartition(".")[2].lstrip("_").startswith("is"):
        about = value
    else:
        return value, ([], [])
    return value, ([(arguments[0], about, True)], [(arguments[0], about, False)])


def _both(b: Lowering, node: Node) -> tuple[Expr, Told]:
    operator = node.child_by_field_name("operator")
    is_and = operator is not None and operator.type == "and"
    left, first = _condition(b, node.children[0])
    before = b.fork() if first[0] or first[1] else None
    assume(b, first, holds=is_and)
    right, second = _condition(b, node.children[-1])
    if before is not None:
        b.join([before])
    return (right, (first[0] + second[0], [])) if is_and else (union([left, right]), ([], first[1] + second[1]))


@on("boolean_operator")
def _boolean(b: Lowering, node: Node) -> Expr:
    return _both(b, node)[0]


@on("not_operator", "comparison_operator")
def _comparison(b: Lowering, node: Node) -> Expr:
    for part in node.named_children:
        b.lower(part)
    return BOOL


@on("conditional_expression")
def _conditional(b: Lowering, node: Node) -> Expr:
    parts = operands(node)
    if len(parts) != 3:
        return union([b.lower(part) for part in parts])
    told = test(b, parts[1])
    otherwise = b.fork()
    assume(b, told, holds=True)
    first = b.lower(parts[0])
    taken = b.resume(otherwise)
    assume(b, told, holds=False)
    second = b.lower(parts[2])
    b.join([taken])
    return union([first, second])
