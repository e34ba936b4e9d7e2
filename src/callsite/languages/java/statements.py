"""Java's statements. A local keeps its declared type, so only scopes matter, and not the flow of control."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, union
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.java.definitions import fields
from callsite.languages.java.lombok import is_lomboks
from callsite.languages.java.lowering import Lowering, on
from callsite.languages.java.types import with_dimensions
from callsite.languages.syntax import field


@on("block", "constructor_body", "for_statement", "catch_clause", "try_with_resources_statement")
def _block(b: Lowering, node: Node) -> None:
    b.in_block(node)


@on("if_statement", "while_statement")
def _conditional(b: Lowering, node: Node) -> None:
    """A pattern's variable outlives the statement only under a negation: `if (!(a instanceof B b)) return;`."""
    if "!(" in b.text(field(node, "condition")):
        b.lower_all(node.named_children)
    else:
        b.in_block(node)


def _declared_type(b: Lowering, node: Node) -> Expr | None:
    if node.children[0].type == "modifiers":
        b.lower(node.children[0])
    written = field(node, "type")
    name = b.text(written)
    is_inferred = name == "var" or (name == "val" and is_lomboks(b, written))
    return None if is_inferred else b.lower(written)


def _declare(b: Lowering, declarator: Node, declared: Expr | None, value: Expr) -> None:
    if declared is not None:
        declared = with_dimensions(declared, declarator)
        b.expect(value, declared)
    b.declare(b.text(field(declarator, "name")), declared or value, fixed=True)


@on("local_variable_declaration")
def _locals(b: Lowering, node: Node) -> None:
    if b.owner is b.module and b.scope.parent is None:  # a compact source file is the body of a class
        fields(b, node)
        return
    declared = _declared_type(b, node)
    for declarator in node.children_by_field_name("declarator"):
        _declare(b, declarator, declared, b.lower(declarator.child_by_field_name("value")))


@on("resource")
def _resource(b: Lowering, node: Node) -> None:
    if node.child_count == 1:
        resource = b.lower(node.children[0])
    else:
        _declare(b, node, _declared_type(b, node), b.lower(field(node, "value")))
        resource = b.name(b.text(field(node, "name")))
    b.operator_call(node, node.prev_sibling or node, "close", b.member(resource, "close"))


@on("enhanced_for_statement")
def _for_each(b: Lowering, node: Node) -> None:
    declared, written = _declared_type(b, node), field(node, "value")
    source = b.once(b.lower(written))
    b.operator_call(written, child(node, ":") or node, "iterator", b.member(source, "iterator"))
    b.open_block()
    _declare(b, node, declared, Element(source))
    b.lower(field(node, "body"))
    b.close_block()


@on("catch_formal_parameter")
def _caught(b: Lowering, node: Node) -> None:
    *written, name = children(node)
    b.declare(b.text(name), b.lower_all(written)[-1], fixed=True)


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    for value in b.lower_all(node.named_children):
        b.give_back(value)


@on("labeled_statement")
def _labeled(b: Lowering, node: Node) -> None:
    b.lower(node.children[-1])


@on("yield_statement")
def _yield(b: Lowering, node: Node) -> None:
    b.yielded += b.lower_all(node.named_children)


@on("switch_expression")
def _switch(b: Lowering, node: Node) -> Expr:
    subject = b.once(b.lower(field(node, "condition")))
    outer, b.yielded = b.yielded, []
    b.open_block()
    for case in children(field(node, "body")):
        is_rule = case.type == "switch_rule"
        if is_rule:
            b.open_block()
        for each in children(case):
            if each.type == "switch_label":
                _label(b, each, subject)
            elif is_rule and each.type == "expression_statement":
                b.yielded.append(b.lower(each.children[0]))
            else:
                b.lower(each)
        if is_rule:
            b.close_block()
    b.close_block()
    values, b.yielded = b.yielded, outer
    return union(values) if values else ANYTHING


def _label(b: Lowering, node: Node, subject: Expr) -> None:
    """A bare label is a constant of the subject's enum, if it is one, and else a name in scope."""
    for each in children(node):
        if each.type != "identifier":
            b.lower(each)
            continue
        constant = b.name(b.text(each))
        if b.may_be_site:
            b.site(Use.READ, b.first_of(b.member(subject, b.text(each)), constant), each, each)
