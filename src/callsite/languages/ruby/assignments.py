"""Ruby's assignments and instance variables."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    Call,
    ClassOf,
    Expr,
    Index,
    Item,
    Member,
    Self,
    Tuple,
    method_result,
    union,
)
from callsite.facts.files import Use
from callsite.languages.class_based import children
from callsite.languages.ruby.classes import define_class, makes_class
from callsite.languages.ruby.constants import assign_constant
from callsite.languages.ruby.lowering import CONSTANTS, Lowering, name_token, on
from callsite.languages.ruby.mutators import note_element, note_shared
from callsite.languages.ruby.operators import operate
from callsite.languages.ruby.receivers import note_kept_block
from callsite.languages.syntax import field


@on("instance_variable")
def _instance_variable(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    value = Member(b.context.receiver, b.spelling(node))
    b.named_site(use, value, node, node)
    return value


@on("assignment")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, right = node.children[0], node.children[-1]
    if left.type in CONSTANTS and right.type == "call" and makes_class(b, right):
        body = right.child_by_field_name("block")
        define_class(b, node, left, right, body and body.child_by_field_name("body"))
        return ANYTHING
    note_shared(b, [right])
    value = b.once(b.lower(right))
    if right.type == "identifier" and b.text(right) == b.context.block_name:
        note_kept_block(b)
    assign(b, node, left, value)
    return value


def set_instance_variable(b: Lowering, owner: Expr, name: Node, value: Expr) -> None:
    """Record what `instance_variable_set` writes."""
    if (token := name_token(name)) is not None:
        b.write(b.member(owner, b.spelling(token).removeprefix("@")), value)
    elif b.context.cls is not None and b.context.method is not None:
        b.computed_writers.add(b.context.cls.index)


@on("right_assignment_list")
def _several(b: Lowering, node: Node) -> Expr:
    return Tuple(b.lower_all(node.named_children))


@on("operator_assignment")
def _operator_assignment(b: Lowering, node: Node) -> Expr:
    left, token = node.children[0], field(node, "operator")
    operator = token.type
    if left.type in ("call", "element_reference"):
        return _update_member(b, node, left, token)
    value = b.once(b.lower(node.children[-1]))
    before = b.name(b.text(left)) if left.type == "identifier" and b.scope.find(b.text(left)) else None
    if operator not in ("||=", "&&="):
        if before is None:
            held = _instance_variable(b, left, Use.WRITE) if left.type == "instance_variable" else b.lower(left)
            operate(b, node, token, held, operator[:-1], value)
            return held
        value = b.slot(operate(b, node, token, before, operator[:-1], value))
    elif before is not None:
        value = union([before, value])
    assign(b, node, left, value)
    return Member(b.context.receiver, b.spelling(left)) if left.type == "instance_variable" else value


def _update_member(b: Lowering, node: Node, target: Node, token: Node) -> Expr:
    """Lower `a.b += c` or `a[b] += c`, which call a reader, an operator and a writer."""
    is_element = target.type == "element_reference"
    owner, read = _read_element(b, target) if is_element else (ANYTHING, b.lower(target))
    held, value = b.once(read), b.once(b.lower(node.children[-1]))
    if token.type not in ("||=", "&&="):
        operate(b, node, token, held, token.type[:-1], value)
    if is_element:
        operate(b, node, target.children[-1], owner, "[]=", ANYTHING, value)
        if token.type == "||=":
            note_element(b, target.children[0], owner, value)
    elif type(read) is Call and type(reader := read.callee) is Member:
        b.operator_call(node, token, reader.name, Member(reader.owner, f"{reader.name}="), value)
    return union([held, value])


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
        if type(context.receiver) is not Self and type(context.receiver) is not ClassOf:  # a block may run on anything
            b.write(Member(context.receiver, b.spelling(target)), value)
        _instance_variable(b, target, Use.WRITE)
    elif kind in (*CONSTANTS, "class_variable", "global_variable"):
        assign_constant(b, statement, target, value)
    elif kind == "call":
        token = field(target, "method")
        owner, name = b.lower(target.children[0]), b.text(token)
        b.call(statement, token, b.member(owner, f"{name}="), (value,))
        if name in ("default", "default_proc"):
            note_element(b, target.children[0], owner, value if name == "default" else ANYTHING)
    elif kind == "element_reference":
        owner, *keys = b.lower_all(children(target))
        operate(b, statement, target.children[1], owner, "[]=", *keys, value)
        note_element(b, target.children[0], owner, value)
    else:
        is_rest = kind == "rest_assignment"
        for position, each in enumerate(children(target)):
            is_after_rest = is_rest or "*" in b.text(target)[: each.start_byte - target.start_byte]
            assign(b, statement, each, ANYTHING if is_after_rest else Item(value, position))


@on("element_reference")
def _element(b: Lowering, node: Node) -> Expr:
    return _read_element(b, node)[1]


def _read_element(b: Lowering, node: Node) -> tuple[Expr, Expr]:
    """Returns what is subscripted, and the result."""
    written, *keys = children(node)
    owner = b.once(b.lower(written))
    operate(b, node, node.children[1], owner, "[]", *b.lower_all(keys))
    if len(keys) != 1 or keys[0].type == "range":
        return owner, method_result(owner, "slice")
    return owner, Index(owner, int(b.text(keys[0])) if b.text(keys[0]).isdecimal() else ANYTHING)
