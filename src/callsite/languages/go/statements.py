"""Go's statements, as far as they open scopes and bind names."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import Call, Expr, First, Item, Literal, Member, Standard, joined
from callsite.facts.files import Use
from callsite.languages.go.expressions import selector, values_for
from callsite.languages.go.lowering import Lowering, on, visibility
from callsite.languages.go.types import type_of
from callsite.languages.syntax import field, operands
from callsite.schema.vocabulary import Way


@on("block", "if_statement", "for_statement", "expression_switch_statement")
@on("expression_case", "default_case", "communication_case")
def _scope(b: Lowering, node: Node) -> None:
    b.open_block()
    for child in node.named_children:
        b.lower(child)
    b.close_block()


@on("short_var_declaration", "assignment_statement", "receive_statement")
def _assignment(b: Lowering, node: Node) -> None:
    targets = _targets(node)
    values = values_for(b, field(node, "right"), len(targets))
    if len(targets) == 1 and targets[0].type == "identifier" and node.children[1].type == "+=":
        values = [joined(values[0], (b.name(b.text(targets[0])), values[0]))]
    _bind(b, node, targets, values)


@on("range_clause")
def _range(b: Lowering, node: Node) -> None:
    pair = b.slot(_pairs(b.slot(b.lower(field(node, "right")))))
    _bind(b, node, _targets(node), [Item(pair, 0), Item(pair, 1)])


def _pairs(ranged: Expr) -> Expr:
    """What a range clause binds: the pair that a container gives, or else what an iterator function yields."""
    return Call(First((Member(ranged, "_range"), Standard("_yielded"))), (ranged,), (), ())


def _targets(node: Node) -> list[Node]:
    left = node.child_by_field_name("left")
    return [] if left is None else operands(left)


def _bind(b: Lowering, statement: Node, targets: list[Node], values: list[Expr]) -> None:
    declares = any(child.type == ":=" for child in statement.children)
    for target, value in zip(targets, values, strict=False):
        while target.type == "parenthesized_expression":
            target = operands(target)[0]
        if declares and (name := b.text(target)) not in b.scope.variables:
            b.declare_local(name, value)
        elif target.type == "identifier":
            b.assign_name(target, value)
        elif target.type == "selector_expression":
            member = selector(b, target, Use.WRITE)
            b.write(member, value)
            if visibility(b.text(target.children[-1])) and type(value) is not Literal:  # it may be a library's field
                b.expose(Way.HANDED_OVER, target, value, member)
        else:
            b.lower(target)


@on("type_switch_statement")
def _type_switch(b: Lowering, node: Node) -> None:
    b.open_block()
    b.lower(node.child_by_field_name("initializer"))
    subject, alias = b.lower(field(node, "value")), node.child_by_field_name("alias")
    for case in node.named_children:
        if case.type not in ("type_case", "default_case"):
            continue
        written = [part for part in case.children_by_field_name("type") if part.is_named]
        types = [subject if b.text(part) == "nil" else type_of(b, part) for part in written]
        b.open_block()
        if alias is not None:
            b.declare_local(b.text(alias), types[0] if len(types) == 1 else subject)
        for part in operands(case)[len(written) :]:
            b.lower(part)
        b.close_block()
    b.close_block()
