"""Ruby's assignments and instance variables."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Expr, Index, Item, Member, Tuple, method_result, standard, union
from callsite.facts.files import Use
from callsite.languages.class_based import children
from callsite.languages.ruby.classes import define_class, makes_class
from callsite.languages.ruby.constants import assign_constant
from callsite.languages.ruby.lowering import Lowering, on
from callsite.languages.syntax import field

_CONSTANTS = ("constant", "scope_resolution")


@on("instance_variable")
def _instance_variable(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    value = Member(b.context.receiver, b.spelling(node))
    b.named_site(use, value, node, node)
    return value


@on("assignment")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, right = node.children[0], node.children[-1]
    if left.type in _CONSTANTS and right.type == "call" and makes_class(b, right):
        body = right.child_by_field_name("block")
        define_class(b, node, left, right, body and body.child_by_field_name("body"))
        return ANYTHING
    value = b.once(b.lower(right))
    assign(b, node, left, value)
    return value


@on("right_assignment_list")
def _several(b: Lowering, node: Node) -> Expr:
    return Tuple(b.lower_all(node.named_children))


@on("operator_assignment")
def _operator_assignment(b: Lowering, node: Node) -> Expr:
    left, operator = node.children[0], field(node, "operator").type
    if left.type in ("call", "element_reference"):  # whose receiver must be lowered just once
        held, value = b.once(b.lower(left)), b.once(b.lower(node.children[-1]))
        if left.type == "element_reference" and operator == "||=":
            b.grow(left.children[0], standard("Hash", ANYTHING, value))
        return union([held, value])
    value = b.once(b.lower(node.children[-1]))
    before = b.name(b.text(left)) if left.type == "identifier" and b.scope.find(b.text(left)) else None
    if operator not in ("||=", "&&="):
        if before is None:
            return _instance_variable(b, left, Use.WRITE) if left.type == "instance_variable" else b.lower(left)
        value = b.slot(method_result(before, operator[:-1], value))
    elif before is not None:
        value = union([before, value])
    assign(b, node, left, value)
    return Member(b.context.receiver, b.spelling(left)) if left.type == "instance_variable" else value


def assign(b: Lowering, statement: Node, target: Node, value: Expr) -> None:
    kind, context = target.type, b.context
    if kind == "identifier":
        if b.scope.find(b.text(target)) is None:
            b.declare(b.text(target), value)
        else:
            b.assign(target, value)
    elif kind == "instance_variable":
        if context.cls is not None:
            is_static = context.on_class and (context.method is not None or b.owner is context.cls)
            b.add_value(b.field_of(context.cls, statement, target, is_static=is_static), value)
        _instance_variable(b, target, Use.WRITE)
    elif kind in (*_CONSTANTS, "class_variable", "global_variable"):
        assign_constant(b, statement, target, value)
    elif kind == "call":
        token = field(target, "method")
        b.call(statement, token, b.member(b.lower(target.children[0]), f"{b.text(token)}="), (value,))
    elif kind == "element_reference":
        b.lower(target)
        b.grow(target.children[0], standard("Hash", ANYTHING, value))
    else:
        is_rest = kind == "rest_assignment"
        for position, each in enumerate(children(target)):
            is_after_rest = is_rest or "*" in b.text(target)[: each.start_byte - target.start_byte]
            assign(b, statement, each, ANYTHING if is_after_rest else Item(value, position))


@on("element_reference")
def _element(b: Lowering, node: Node) -> Expr:
    owner, *keys = children(node)
    value = b.lower(owner)
    b.lower_all(keys)
    if len(keys) != 1 or keys[0].type == "range":
        return method_result(value, "slice")
    return Index(value, int(b.text(keys[0])) if b.text(keys[0]).isdecimal() else ANYTHING)
