"""PHP's statements and conditions, which decide what a local holds."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, NOTHING, Element, Expr, standard
from callsite.languages.class_based import child, children
from callsite.languages.locals import State
from callsite.languages.php import references
from callsite.languages.php.docblocks import Docblock
from callsite.languages.php.expressions import assign
from callsite.languages.php.keyed_arrays import key_of
from callsite.languages.php.lowering import Lowering, on
from callsite.languages.php.types import class_named, instance
from callsite.languages.syntax import field


def condition(b: Lowering, node: Node) -> State | None:
    """Lower a condition that narrows types, and return the state where it fails. Returns None for any other."""
    if node.type == "parenthesized_expression":
        return b.test(children(node)[0])
    operator = (
        node.child_by_field_name("operator") if node.type in ("binary_expression", "unary_op_expression") else None
    )
    match operator and operator.type.lower():
        case "!":
            return b.test_not(node.children[-1])
        case "&&" | "and":
            return b.test_and(node.children[0], node.children[-1])
        case "||" | "or":
            return b.test_or(node.children[0], node.children[-1])
        case "instanceof":
            return b.test_type(b.lower(node.children[0]), instance(class_named(b, node.children[-1])))
    return None


@on("expression_statement")
def _statement(b: Lowering, node: Node) -> None:
    expression = node.children[0]
    b.lower(expression)
    target = expression.children[0] if expression.type == "assignment_expression" else None
    _retype(b, node, "" if target is None or target.type != "variable_name" else b.text(target)[1:])


def _retype(b: Lowering, node: Node, assigned: str = "") -> None:
    """Apply the `@var` comment before a statement."""
    if node.prev_named_sibling is not None and node.prev_named_sibling.type == "comment":
        for tag in Docblock(b, node).types("var"):
            name = tag.variable or assigned
            if name not in ("", "this"):
                b.set_local(f"${name}", tag.type)


@on("compound_statement", "colon_block")
def _block(b: Lowering, node: Node) -> None:
    is_documented = False
    for each in node.named_children:
        if is_documented:
            _retype(b, each)
        is_documented = each.type == "comment"
        b.lower(each)


@on("if_statement")
def _if(b: Lowering, node: Node) -> None:
    ends = []
    for clause in (node, *node.children_by_field_name("alternative")):
        tested = clause.child_by_field_name("condition")
        fails = None if tested is None else b.test(tested)
        b.lower(clause.child_by_field_name("body"))
        if fails is not None:
            ends.append(b.resume(fails))
    b.join(ends)


@on("while_statement", "do_statement", "for_statement")
def _loop(b: Lowering, node: Node) -> None:
    def turn() -> None:
        tested = node.child_by_field_name("condition")
        if node.type != "do_statement":
            b.loops[-1].breaks.append(b.test(tested))
        b.lower_all(node.children_by_field_name("body"))
        b.lower(tested if node.type == "do_statement" else node.child_by_field_name("update"))

    b.lower(node.child_by_field_name("initialize"))
    b.repeat(turn)


@on("foreach_statement")
def _for_each(b: Lowering, node: Node) -> None:
    source, target, *body = children(node)
    element = b.slot(Element(b.lower(source)))

    def turn() -> None:
        if target.type == "pair":
            assign(b, target.children[0], key_of(element))
        assign(b, target.children[-1] if target.type == "pair" else target, element)
        _retype(b, node)
        b.lower_all(body)

    if (target.children[-1] if target.type == "pair" else target).type == "by_ref":
        if b.own_variable(name := b.text(source)) is not None:
            b.set_local(name, b.either(b.variable(name), standard("array", ANYTHING)))
    b.repeat(turn)


@on("switch_statement")
def _switch(b: Lowering, node: Node) -> None:
    def cases() -> None:
        before = b.fork()
        b.stop()
        for case in children(field(node, "body")):
            falling = b.resume(before.copy())
            value = case.child_by_field_name("value")
            b.test(value)
            b.join([falling])
            b.lower_all([each for each in children(case) if each != value])
        b.jump(leaves=True)

    b.lower(field(node, "condition"))
    b.repeat(cases)  # a loop that runs once, which is what `break` leaves


@on("match_expression")
def _match(b: Lowering, node: Node) -> Expr:
    def arm(written: Node) -> Expr:
        tests: Sequence[Node] = children(child(written, "match_condition_list"))
        if len(tests) == 1:
            b.test(tests[0])
        else:
            b.lower_all(tests)
        return b.lower(field(written, "return_expression"))

    b.lower(field(node, "condition"))
    return b.any_of(children(field(node, "body")), arm)


@on("try_statement")
def _try(b: Lowering, node: Node) -> None:
    b.attempt(lambda: b.lower(field(node, "body")), children(node, "catch_clause"), child(node, "finally_clause"))


@on("catch_clause")
def _catch(b: Lowering, node: Node) -> None:
    caught = b.lower(field(node, "type"))
    if (name := node.child_by_field_name("name")) is not None:
        b.set_local(b.text(name), caught)
    b.lower(field(node, "body"))


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    for value in b.lower_all(node.named_children):
        if b.in_function:
            b.give_back(value)
    b.stop()


@on("throw_expression", "exit_statement")
def _throw(b: Lowering, node: Node) -> Expr:
    b.lower_all(node.named_children)
    if node.type == "exit_statement" or (node.parent is not None and node.parent.type == "expression_statement"):
        b.stop()
    return NOTHING


@on("break_statement", "continue_statement")
def _jump(b: Lowering, node: Node) -> None:
    b.jump(leaves=node.type == "break_statement")


@on("global_declaration", "static_variable_declaration")
def _shared(b: Lowering, node: Node) -> None:
    for each in children(node):
        if each.type == "variable_name":
            b.set_local(b.text(each), ANYTHING)
            if node.type == "global_declaration":
                references.doubt_variable(b, b.text(each))
                if _is_assigned_below(b, b.text(each), node):
                    references.publish_global_write(b, b.text(each))
        else:
            b.lower(each)


def _is_assigned_below(b: Lowering, name: str, statement: Node) -> bool:
    assignment = re.compile(re.escape(name.encode()) + rb"\s*(?:\?\?)?=(?![=>])")
    function = statement
    while function.parent is not None and function.child_by_field_name("parameters") is None:
        function = function.parent
    return assignment.search(b.source, statement.end_byte, function.end_byte) is not None
