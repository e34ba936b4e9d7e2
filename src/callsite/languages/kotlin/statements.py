"""Kotlin's control flow, which decides where a smart cast holds."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import NOTHING, Expr, union
from callsite.languages.class_based import child, children
from callsite.languages.kotlin.functions import declare_variables
from callsite.languages.kotlin.lowering import Lowering, on
from callsite.languages.kotlin.operators import operate
from callsite.languages.locals import State
from callsite.languages.syntax import field


def condition(b: Lowering, node: Node) -> State | None:
    kind = node.type
    if kind == "parenthesized_expression":
        return b.test(children(node)[0])
    if kind == "unary_expression" and node.children[0].type == "!" and node.children[-1].type != "identifier":
        return b.test_not(node.children[-1])
    if kind == "binary_expression" and (operator := field(node, "operator").type) in ("&&", "||"):
        return (b.test_and if operator == "&&" else b.test_or)(node.children[0], node.children[-1])
    if kind == "is_expression":
        return _type_test(b, node, b.lower(node.children[0]))
    return None


def _type_test(b: Lowering, node: Node, subject: Expr) -> State:
    fails = b.test_type(subject, b.lower(node.children[-1]))
    return fails if child(node, "is") is not None else b.resume(fails)


@on("block")
def _block(b: Lowering, node: Node) -> Expr:
    return b.in_block(node)


@on("if_expression")
def _if(b: Lowering, node: Node) -> Expr:
    tested, *branches = children(node)
    word = child(node, "else")
    otherwise = branches.pop() if word is not None and branches and branches[-1].start_byte > word.start_byte else None
    return b.choose(b.test(tested), branches[0] if branches else None, otherwise)


@on("when_expression")
def _when(b: Lowering, node: Node) -> Expr:
    b.open_block()
    written = child(node, "when_subject")
    subject = None if written is None else b.lower(written)
    ends, values = [], []
    for entry in children(node, "when_entry"):
        fails = _entry_test(b, entry.children_by_field_name("condition"), subject)
        values.append(b.lower(children(entry)[-1]))
        ends.append(b.resume(fails))
        if child(entry, "else") is not None:
            b.stop()
    b.join(ends)
    b.close_block()
    return union(values)


def _entry_test(b: Lowering, tests: list[Node], subject: Expr | None) -> State:
    if len(tests) == 2 and b.source[tests[0].end_byte : tests[1].start_byte].strip() == b"if":  # see `parsing`
        first, second = _entry_test(b, tests[:1], subject), b.test(tests[1])
        holds = b.resume(first)
        b.join([second])
        return b.resume(holds)
    if len(tests) == 1 and subject is None:
        return b.test(tests[0])
    if len(tests) == 1 and subject is not None and tests[0].type == "type_test":
        return _type_test(b, tests[0], subject)
    for test in tests:
        if test.type == "range_test" and subject is not None:
            operate(b, test, test.children[0], b.lower(test.children[-1]), "contains", subject)
        else:
            b.lower(test)
    return b.fork()


@on("for_statement")
def _for(b: Lowering, node: Node) -> None:
    variable, source, *body = [each for each in children(node) if each.type not in ("label", "annotation")]
    token = child(node, "in") or node
    iterator = b.slot(operate(b, source, token, b.lower(source), "iterator"))
    operate(b, source, token, iterator, "hasNext")
    element = operate(b, source, token, iterator, "next")
    before = b.fork()
    b.open_block()
    declare_variables(b, variable, element)
    b.lower_all(body)
    b.close_block()
    b.resume(before)


@on("while_statement", "do_while_statement")
def _while(b: Lowering, node: Node) -> None:
    before, tested = b.fork(), field(node, "condition")
    b.open_block()
    for each in children(node):
        if each == tested:
            b.test(each)
        else:  # the test of a `do` sees the locals of its body
            b.lower_all(each.named_children if each.type == "block" else [each])
    b.close_block()
    b.resume(before)


@on("try_expression")
def _try(b: Lowering, node: Node) -> Expr:
    return b.attempt(lambda: b.lower(child(node, "block")), children(node, "catch_block"), child(node, "finally_block"))


@on("catch_block")
def _catch(b: Lowering, node: Node) -> Expr:
    b.open_block()
    declare_variables(b, node, NOTHING)
    value = b.lower(child(node, "block"))
    b.close_block()
    return value


@on("return_expression")
def _return(b: Lowering, node: Node) -> Expr:
    token = node.child_by_field_name("label")
    label = "" if token is None else b.spelling(token)
    left = next((function for name, function in reversed(b.labelled) if name == label), None)
    for value in b.lower_all([each for each in children(node) if each != token]):
        if left is not None:
            b.give_back(value, left)
    b.stop()
    return NOTHING


@on("throw_expression")
def _throw(b: Lowering, node: Node) -> Expr:
    b.lower_all(node.named_children)
    b.stop()
    return NOTHING
