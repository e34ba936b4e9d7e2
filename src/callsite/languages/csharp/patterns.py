"""C#'s patterns, `switch`es and deconstructions."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, union
from callsite.languages.class_based import child, children
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.csharp.operators import deconstruct
from callsite.languages.csharp.types import BOOLEAN, declared_type, type_of
from callsite.languages.syntax import field


def take_apart(b: Lowering, node: Node, value: Expr, *, declares: bool = False) -> None:
    kind = node.type
    if kind == "declaration_expression":
        take_apart(b, node.children[-1], declared_type(b, node.children[0]) or value, declares=True)
    elif kind in ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation"):
        targets = children(node)
        for each, part in zip(targets, deconstruct(b, node, value, len(targets)), strict=True):
            take_apart(b, each.children[-1] if each.type == "argument" else each, part, declares=declares)
    elif kind == "identifier" and declares:
        b.declare(b.spelling(node), value, fixed=True)
    else:
        b.lower(node)


@on("is_pattern_expression")
def _is(b: Lowering, node: Node) -> Expr:
    b.lower_against(b.once(b.lower(node.children[0])), node.children[-1])
    return BOOLEAN


@on("declaration_pattern", "var_pattern")
def _declaration(b: Lowering, node: Node) -> None:
    take_apart(b, node.children[-1], declared_type(b, node.children[0]) or b.tested, declares=True)


@on("type_pattern")
def _type(b: Lowering, node: Node) -> None:
    type_of(b, node.children[0])


@on("recursive_pattern", "list_pattern")
def _recursive(b: Lowering, node: Node) -> None:
    written, name = node.child_by_field_name("type"), node.child_by_field_name("name")
    subject = b.tested if written is None else type_of(b, written)
    for each in children(node):
        if each.type == "property_pattern_clause":
            b.lower_against(subject, each)
        elif each.type == "positional_pattern_clause":
            patterns = children(each)
            for pattern, part in zip(patterns, deconstruct(b, each, subject, len(patterns)), strict=True):
                b.lower_against(b.slot(part), pattern.children[-1])
        elif each not in (written, name):
            b.lower_against(Element(subject) if node.type == "list_pattern" else ANYTHING, each)
    if name is not None:
        b.declare(b.spelling(name), subject, fixed=True)


@on("subpattern")
def _subpattern(b: Lowering, node: Node) -> None:
    b.lower_against(_property(b, node.children[0]) if child(node, ":") else ANYTHING, node.children[-1])


def _property(b: Lowering, node: Node) -> Expr:
    if node.type == "member_access_expression":
        return b.read_member(node, _property(b, node.children[0]), node.children[-1])
    return b.read_member(node, b.tested, node)


@on("switch_expression")
def _switch_expression(b: Lowering, node: Node) -> Expr:
    subject = b.once(b.lower(node.children[0]))
    return union([b.lower_against(subject, arm) for arm in children(node, "switch_expression_arm")])


@on("switch_expression_arm")
def _arm(b: Lowering, node: Node) -> Expr:
    return b.in_block(node)


@on("switch_statement")
def _switch(b: Lowering, node: Node) -> None:
    subject = b.once(b.lower(field(node, "value")))
    b.open_block()
    b.lower_against(subject, field(node, "body"))
    b.close_block()
