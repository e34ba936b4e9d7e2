"""Kotlin's expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.expressions import NOTHING, Expr, Literal, Tuple, is_literal, standard, union
from callsite.facts.files import HOLE, Use
from callsite.languages.class_based import child, children
from callsite.languages.kotlin.calls import callable_reference
from callsite.languages.kotlin.lowering import Lowering, getters, on, setter
from callsite.languages.kotlin.operators import (
    ARITHMETIC,
    COMPARISONS,
    RANGES,
    UNARY,
    operate,
    operate_or,
    with_prefixes,
)
from callsite.languages.kotlin.types import BOOLEAN, written_type
from callsite.languages.syntax import field

_WORDS = {"null": NOTHING, "true": BOOLEAN, "false": BOOLEAN, "break": NOTHING, "continue": NOTHING, "Unit": NOTHING}
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def _accessors(name: str, use: int) -> tuple[str, ...]:
    return (setter(name),) if use == Use.WRITE else getters(name)


@on("identifier")
def _name(b: Lowering, node: Node, use: int = Use.READ, name: str = "") -> Expr:
    name = name or b.spelling(node)
    if name in _WORDS and not (name == "Unit" and b.has_own_class(name, node)):
        if name in ("break", "continue"):
            b.stop()
        return _WORDS[name]
    if b.scope.find(name) is not None:
        value: Expr = b.name(name)
        if b.may_be_site:
            b.site(use, value, node, node, name=name)
        return value
    value = b.first_of(*b.implicit(name, *_accessors(name, use)))
    b.site(use, value, node, node, name=name)
    return b.stable(value)


@on("navigation_expression")
def _navigation(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    if node.children[-2].type == "::":
        return callable_reference(b, node)
    token = node.children[-1]
    name = b.spelling(token)
    value = b.extended(b.once(b.lower(node.children[0])), name, *_accessors(name, use))
    b.site(use, value, token, node, name=name)
    return with_prefixes(b, node, b.stable(value))


@on("this_expression")
def _this(b: Lowering, node: Node) -> Expr:
    label = child(node, "identifier")
    return b.this_at(label and b.spelling(label))


@on("super_expression")
def _super(b: Lowering, node: Node) -> Expr:
    label = child(node, "identifier")
    return written_type(b, node) or b.base(label and b.spelling(label))


@on("assignment")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, token = node.children[0], field(node, "operator")
    if left.type == "index_expression":
        owner, *keys = map(b.once, b.lower_all(left.named_children))
        value = b.lower(node.children[-1])
        if token.type != "=":
            held = b.slot(operate(b, left, left.children[1], owner, "get", *keys))
            value = _augment(b, node, token, held, value)
        operate(b, node, left.children[1], owner, "set", *keys, value)
        return NOTHING
    target = _written(b, left)
    value = b.lower(node.children[-1])
    b.expect(value, target)
    if token.type != "=":
        _augment(b, node, token, target, value)
    b.forget_casts(target)
    return NOTHING


def _augment(b: Lowering, node: Node, token: Node, target: Expr, value: Expr) -> Expr:
    """Record what `+=` may call: `plusAssign`, or `plus` and then an assignment."""
    name = ARITHMETIC[token.type[0]]
    in_place = b.extended(target, f"{name}Assign")
    b.operator_call(node, token, f"{name}Assign", in_place, value)
    return b.operator_call(node, token, name, b.first_of(in_place, b.extended(target, name)), value)


def _written(b: Lowering, node: Node) -> Expr:
    if node.type == "identifier":
        return _name(b, node, Use.WRITE)
    return _navigation(b, node, Use.WRITE) if node.type == "navigation_expression" else b.lower(node)


@on("unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    operand, token = field(node, "argument"), field(node, "operator")
    value = _written(b, operand) if token.type in ("++", "--") else b.lower(operand)
    if token.type in UNARY and token.start_byte > operand.start_byte:
        operate(b, node, token, value, UNARY[token.type])
    return with_prefixes(b, node, value)


@on("parenthesized_expression", "annotated_expression", "spread_expression")
def _wrapped(b: Lowering, node: Node) -> Expr:
    return b.lower_all(node.named_children)[-1]


@on("labeled_expression")
def _labeled(b: Lowering, node: Node) -> Expr:
    label = b.text(node.children[0]).rstrip("@")
    if label in ("break", "continue"):
        b.stop()
        return NOTHING
    outer, b.label = b.label, label
    value = b.lower(node.children[-1])
    b.label = outer
    return value


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    token = field(node, "operator")
    operator = token.type
    if operator in ("&&", "||"):
        b.join([b.test(node)])
        return BOOLEAN
    left = b.once(b.lower(node.children[0]))
    if operator == "?:":
        return union([left, b.choose(b.fork(), node.children[-1], None)])
    right = b.lower(node.children[-1])
    if operator == "+" and is_literal(left, "String"):
        added = right.text if is_literal(right, "String") else None
        return Literal("String", left.text + added if left.text and added else None)
    if operator in ARITHMETIC:
        return operate(b, node, token, left, ARITHMETIC[operator], right)
    if operator in COMPARISONS and right is not NOTHING:
        operate(b, node, token, left, COMPARISONS[operator], right)
    return BOOLEAN


@on("is_expression")
def _test(b: Lowering, node: Node) -> Expr:
    b.lower_all(node.named_children)
    return BOOLEAN


@on("in_expression")
def _contains(b: Lowering, node: Node) -> Expr:
    element, owner = b.lower(field(node, "left")), b.lower(field(node, "right"))
    operate(b, node, child(node, "in", "!in") or node, owner, "contains", element)
    return BOOLEAN


@on("as_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    value, wanted = b.lower(node.children[0]), b.lower(node.children[-1])
    if child(node, "as") is not None:
        b.narrow(value, wanted)
    return wanted


@on("index_expression")
def _index(b: Lowering, node: Node) -> Expr:
    owner, *keys = b.lower_all(node.named_children)
    return with_prefixes(b, node, operate(b, node, node.children[1], owner, "get", *keys))


@on("range_expression")
def _range(b: Lowering, node: Node) -> Expr:
    first, *rest = map(b.once, b.lower_all(node.named_children))
    token = child(node, *RANGES) or node
    return operate_or(b, standard("Iterable", first), node, token, first, RANGES[token.type], *rest)


@on("string_literal", "multiline_string_literal")
def _string(b: Lowering, node: Node) -> Expr:
    content: list[str] = []
    marker = b"$"
    while b.source.endswith(marker + b"$", 0, node.start_byte):  # `$$"..."` interpolates only after two
        marker += b"$"
    for piece in children(node):
        text, start = b.text(piece), piece.start_byte
        if piece.type == "interpolation":
            if b.source.endswith(marker, 0, start + 1):
                b.lower_all(piece.named_children)
                text = HOLE
        elif (
            content and content[-1] == "$" and b.source.endswith(marker, 0, start) and (name := _IDENTIFIER.match(text))
        ):
            # The grammar takes `$name` for text.
            if name[0] != "this":
                _name(b, piece, name=name[0])
            content.pop()
            text = HOLE + text[name.end() :]
        content.append(text)
    return b.string(node, "".join(content), "String")


@on("number_literal", "float_literal")
def _number(b: Lowering, node: Node) -> Expr:
    last = b.text(node)[-1]
    if node.type == "float_literal":
        return Literal("Float" if last in "fF" else "Double", None)
    return Literal("Long" if last == "L" else "Int", None)


@on("character_literal")
def _character(b: Lowering, node: Node) -> Expr:
    return Literal("Char", None)


@on("collection_literal")
def _annotation_array(b: Lowering, node: Node) -> Expr:
    return Tuple(b.lower_all(children(node)))
