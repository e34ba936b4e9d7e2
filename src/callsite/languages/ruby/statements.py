"""Ruby's control flow, which decides what a local holds. Every statement has a value."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, NOTHING, Call, Element, Expr, Member, Spread, Tuple, Typed, union
from callsite.languages.class_based import child, children
from callsite.languages.locals import State
from callsite.languages.ruby.assignments import assign
from callsite.languages.ruby.lowering import Lowering, on
from callsite.languages.ruby.operators import match_case
from callsite.languages.syntax import field

_TYPE_TESTS = ("is_a?", "kind_of?", "instance_of?")
_CLAUSES = ("rescue", "else", "ensure")


def condition(b: Lowering, node: Node) -> State | None:
    if node.type == "parenthesized_statements" and node.named_child_count == 1:
        return b.test(node.named_children[0])
    if node.type == "unary" and node.children[0].type in ("!", "not"):
        return b.test_not(node.children[-1])
    if node.type == "binary" and (operator := field(node, "operator").type) in ("&&", "and", "||", "or"):
        return (b.test_and if operator in ("&&", "and") else b.test_or)(node.children[0], node.children[-1])
    if node.type == "call" and node.child_count == 4 and b.text(node.children[2]) in _TYPE_TESTS:
        call = b.lower(node)
        if type(call) is Call and type(call.callee) is Member and call.arguments:
            return b.test_type(call.callee.owner, Typed(call.arguments[0], ()))
        return b.fork()
    return None


def _sequence(b: Lowering, statements: list[Node]) -> Expr:
    value = NOTHING
    for each in statements:
        found = b.lower(each)
        value = value if each.type in ("heredoc_body", "comment", "empty_statement") else found
    return value


@on("then", "else", "do", "block_body", "parenthesized_statements", "ensure")
def _statements(b: Lowering, node: Node) -> Expr:
    return _sequence(b, node.named_children)


@on("body_statement", "begin")
def _body(b: Lowering, node: Node) -> Expr:
    statements = node.named_children
    if not statements or statements[-1].type not in _CLAUSES:
        return _sequence(b, statements)
    tried, handlers = [each for each in statements if each.type not in ("rescue", "ensure")], children(node, "rescue")
    is_retried = any(b.source.find(b"retry", each.start_byte, each.end_byte) >= 0 for each in handlers)
    if is_retried:
        b.open_loop()
    value = b.attempt(lambda: _sequence(b, tried), handlers, child(node, "ensure"))
    if is_retried:
        b.jump(leaves=True)
        b.join(b.close_loop())
    return value


@on("retry")
def _retry(b: Lowering, node: Node) -> Expr:
    b.jump(leaves=False)
    return NOTHING


@on("rescue")
def _rescue(b: Lowering, node: Node) -> Expr:
    caught = [Typed(each, ()) for each in b.lower_all(children(child(node, "exceptions")))]
    if (variable := child(node, "exception_variable")) is not None:
        assign(b, variable, variable.children[-1], union(caught) if caught else ANYTHING)
    body = child(node, "then")
    return NOTHING if body is None else b.lower(body)


@on("rescue_modifier")
def _rescue_modifier(b: Lowering, node: Node) -> Expr:
    return b.attempt(lambda: b.lower(node.children[0]), [node.children[-1]])


@on("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier")
def _if(b: Lowering, node: Node) -> Expr:
    tested = field(node, "condition")
    fails = b.test_not(tested) if node.type.startswith("unless") else b.test(tested)
    then = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    return b.choose(fails, then, node.child_by_field_name("alternative"))


@on("case", "case_match")
def _case(b: Lowering, node: Node) -> Expr:
    written = node.child_by_field_name("value")
    subject = NOTHING if written is None else b.lower(written)

    def branch(clause: Node) -> Expr:
        if clause.type == "else":
            return b.lower(clause)
        patterns = [
            each.children[0] if each.type == "pattern" else each for each in clause.children_by_field_name("pattern")
        ]
        values = [_pattern(b, each) if clause.type == "in_clause" else b.lower(each) for each in patterns]
        if clause.type == "when" and written is not None:
            for each, value in zip(clause.children_by_field_name("pattern"), values, strict=True):
                match_case(b, each, Element(value.operand) if type(value) is Spread else value, subject)
        if all(each.type in ("constant", "scope_resolution") for each in patterns):
            b.narrow(subject, union([Typed(value, ()) for value in values]))
        b.lower(clause.child_by_field_name("guard"))
        return _statements(b, body) if (body := child(clause, "then")) is not None else NOTHING

    return b.any_of(children(node, "when", "in_clause", "else"), branch)


def _pattern(b: Lowering, node: Node) -> Expr:
    """Bind the names in a pattern. Returns the class that it tests for."""
    if node.type == "identifier" or (node.type == "keyword_pattern" and node.named_child_count == 1):
        b.set_local(b.text(node).removesuffix(":"), ANYTHING)
    elif node.type == "as_pattern":
        b.set_local(b.text(node.children[-1]), Typed(_pattern(b, node.children[0]), ()))
    elif node.type.endswith(("_pattern", "_parameter")) and "reference" not in node.type:
        for each in children(node):
            _pattern(b, each)
    else:
        value = b.lower(node)
        match_case(b, node, value, ANYTHING)
        return value
    return ANYTHING


@on("match_pattern", "test_pattern")
def _match(b: Lowering, node: Node) -> None:
    b.lower(node.children[0])
    _pattern(b, node.children[-1])


@on("while", "until", "while_modifier", "until_modifier")
def _while(b: Lowering, node: Node) -> None:
    def turn() -> None:
        b.lower(field(node, "condition"))
        b.loops[-1].breaks.append(b.fork())
        b.lower(node.child_by_field_name("body"))

    b.repeat(turn)


@on("for")
def _for(b: Lowering, node: Node) -> None:
    written = field(node, "value")
    source = b.once(b.lower(written.children[-1]))
    b.operator_call(written, written.children[0], "each", b.member(source, "each"))
    assign(b, node, field(node, "pattern"), b.slot(Element(source)))
    b.repeat(lambda: b.lower(node.child_by_field_name("body")))


@on("return", "next", "break")
def _leave(b: Lowering, node: Node) -> Expr:
    values = b.lower_all(children(child(node, "argument_list")))
    value = Tuple(values) if len(values) > 1 else union(values)
    if node.type == "return":
        b.give_back(value, b.context.method)
        b.stop()
    else:
        if not b.loops and b.in_function:
            b.give_back(value)
        b.jump(leaves=node.type == "break")
    return NOTHING
