"""Java's statements. A local keeps its declared type, so only scopes matter, and not the flow of control."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Element, Expr, union
from callsite.facts.files import Use
from callsite.languages.class_based import child, children
from callsite.languages.java import patterns
from callsite.languages.java.definitions import fields
from callsite.languages.java.lombok import is_lomboks
from callsite.languages.java.lowering import Lowering, on
from callsite.languages.java.types import with_dimensions
from callsite.languages.syntax import field


@on("block", "constructor_body", "catch_clause")
def _block(b: Lowering, node: Node) -> None:
    b.in_block(node)


@on("if_statement")
def _if(b: Lowering, node: Node) -> None:
    """A pattern's variable outlives the statement if only its branch goes on: `if (!(a instanceof B b)) return;`."""
    then, otherwise = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
    matched = patterns.condition(b, field(node, "condition"))
    for variables, branch in ((matched.if_true, then), (matched.if_false, otherwise)):
        b.open_block()
        b.scope.variables.update(variables)
        b.lower(branch)
        b.close_block()
    if matched.if_true or matched.if_false:
        goes_on = patterns.can_complete(b, then)
        if goes_on != patterns.can_complete(b, otherwise):
            b.scope.variables.update(matched.if_true if goes_on else matched.if_false)


@on("while_statement", "for_statement", "do_statement")
def _loop(b: Lowering, node: Node) -> None:
    body, is_tested_first = field(node, "body"), node.type != "do_statement"
    b.open_block()
    b.lower_all(node.children_by_field_name("init"))
    if not is_tested_first:
        b.lower(body)
    matched = patterns.condition(b, node.child_by_field_name("condition"))
    if is_tested_first:
        b.scope.variables.update(matched.if_true)
        b.lower_all([*node.children_by_field_name("update"), body])
    b.close_block()
    if matched.if_false and not patterns.has_break(body):
        b.scope.variables.update(matched.if_false)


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


@on("try_with_resources_statement")
def _try(b: Lowering, node: Node) -> None:
    """The resources are not in scope in the handlers."""
    b.open_block()
    b.lower_all([field(node, "resources"), field(node, "body")])
    b.close_block()
    b.lower_all(children(node, "catch_clause", "finally_clause"))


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
        matched: patterns.Variables = {}
        for each in children(case):
            if each.type == "switch_label":
                matched |= _label(b, each, subject)
                b.scope.variables.update(matched)
            elif is_rule and each.type == "expression_statement":
                b.yielded.append(b.lower(each.children[0]))
            else:
                b.lower(each)
        for name in matched:  # unlike a local, it does not reach the cases below
            del b.scope.variables[name]
        if is_rule:
            b.close_block()
    b.close_block()
    values, b.yielded = b.yielded, outer
    return union(values) if values else ANYTHING


def _label(b: Lowering, node: Node, subject: Expr) -> patterns.Variables:
    """Lower a case's label, and return the variables of its pattern and its guard."""
    with patterns.in_scope(b, {}):
        for each in children(node):
            if each.type == "guard":
                b.scope.variables.update(patterns.condition(b, each.children[-1]).if_true)
            elif each.type == "identifier":
                _constant(b, each, subject)
            else:
                b.lower(each)
        return b.scope.variables


def _constant(b: Lowering, token: Node, subject: Expr) -> None:
    """A bare label is a constant of the subject's enum, if it is one, and else a name in scope."""
    constant = b.name(b.text(token))
    if b.may_be_site:
        b.site(Use.READ, b.first_of(b.member(subject, b.text(token)), constant), token, token)
