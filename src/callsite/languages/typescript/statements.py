"""Blocks and control flow."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Await, Element, Expr, method_result, union
from callsite.languages.locals import State, Variable
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.assignments import assign_to
from callsite.languages.typescript.conditions import assume, equality, guarded, subject_of, test
from callsite.languages.typescript.expressions import as_written
from callsite.languages.typescript.lowering import STRING, Label, Lowering, has_token, on
from callsite.languages.typescript.patterns import destructure
from callsite.languages.typescript.prototypes import hoist_constructors
from callsite.languages.typescript.variables import declare_variable
from callsite.schema.vocabulary import Way


@on("statement_block")
def _block(b: Lowering, node: Node) -> None:
    # A function's body shares the scope of its parameters.
    if b.frame.body == node.id:
        lower_statements(b, node.named_children)
    else:
        b.open_block()
        lower_statements(b, node.named_children)
        b.close_block()


def lower_statements(b: Lowering, statements: list[Node]) -> None:
    hoist_constructors(b, statements)
    for statement in statements:
        b.lower(statement)


@on("expression_statement")
def _expression(b: Lowering, node: Node) -> None:
    inner = node.children[0]
    kind = inner.type
    if kind == "assignment_expression":
        b.wrappers[inner.id] = node
    if kind != "string":  # a directive
        value = b.lower(inner)
        if kind == "call_expression" and b.source.startswith(b"assert", inner.start_byte):
            assume(b, guarded(b, inner, value), holds=True)


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    b.frame.returns += [as_written(b, value) for value in operands(node)]
    b.stop()


@on("throw_statement")
def _throw(b: Lowering, node: Node) -> None:
    for value in node.named_children:
        b.lower(value)
    b.stop()


@on("break_statement", "continue_statement")
def _jump(b: Lowering, node: Node) -> None:
    if (token := node.child_by_field_name("label")) is not None:
        label = b.frame.labels.get(b.text(token))
        if label is not None and node.type == "break_statement":
            label.breaks.append(b.fork())
        elif label is not None and label.depth < len(b.loops):
            b.loops[label.depth].continues.append(b.fork())
        b.stop()
    elif node.type == "break_statement" and b.frame.breaks and (switch := b.frame.breaks[-1]) is not None:
        switch.append(b.fork())
        b.stop()
    else:
        b.jump(leaves=node.type == "break_statement")


@on("labeled_statement")
def _labelled(b: Lowering, node: Node) -> None:
    name, label = b.text(field(node, "label")), Label(len(b.loops), [])
    b.frame.labels[name] = label
    b.lower(node.child_by_field_name("body"))
    b.frame.labels.pop(name, None)
    b.join(label.breaks)


@on("if_statement")
def _if(b: Lowering, node: Node) -> None:
    ends: list[State] = []
    clause: Node | None = node
    while clause is not None and clause.type == "if_statement":
        outcomes = test(b, clause.child_by_field_name("condition"))
        otherwise = b.fork()
        assume(b, outcomes, holds=True)
        b.lower(clause.child_by_field_name("consequence"))
        ends.append(b.resume(otherwise))
        assume(b, outcomes, holds=False)
        alternative = clause.child_by_field_name("alternative")
        clause = operands(alternative)[0] if alternative is not None else None
    b.lower(clause)
    b.join(ends)


@on("switch_statement")
def _switch(b: Lowering, node: Node) -> None:
    subject = subject_of(b, field(node, "value"))
    b.open_block()
    unmatched, ends = b.fork(), list[State]()
    b.frame.breaks.append(ends)
    b.stop()
    cases = operands(field(node, "body"))
    for case in cases:
        fallen = b.resume(unmatched.copy())
        if (label := case.child_by_field_name("value")) is not None:
            assume(b, equality(b, subject, label), holds=True)
        b.join([fallen])
        lower_statements(b, case.children_by_field_name("body"))
    b.frame.breaks.pop()
    b.join(ends if any(case.type == "switch_default" for case in cases) else [*ends, unmatched])
    b.close_block()


def _repeat(b: Lowering, body: Node | None, *after: Node | None) -> None:
    b.frame.breaks.append(None)
    b.lower(body)
    b.frame.breaks.pop()
    b.join(b.loops[-1].continues)
    for each in after:
        b.lower(each)
    b.join(b.close_loop())


@on("for_statement", "while_statement")
def _loop(b: Lowering, node: Node) -> None:
    b.open_block()
    b.lower(node.child_by_field_name("initializer"))
    b.open_loop()
    outcomes = test(b, node.child_by_field_name("condition"))
    if b.state != b.loops[-1].heads:  # what the test assigns also holds when it fails
        b.loops[-1].breaks.append(b.fork())
    assume(b, outcomes, holds=True)
    _repeat(b, node.child_by_field_name("body"), node.child_by_field_name("increment"))
    b.close_block()


@on("do_statement")
def _do(b: Lowering, node: Node) -> None:
    b.open_loop()
    _repeat(b, node.child_by_field_name("body"), node.child_by_field_name("condition"))


@on("for_in_statement")
def _for_each(b: Lowering, node: Node) -> None:
    source, keyword = as_written(b, field(node, "right")), node.child_by_field_name("kind")
    item: Expr = STRING if field(node, "operator").type == "in" else Element(source)
    if item is STRING:
        b.expose(Way.SERIALISED, field(node, "right"), source)
    if has_token(node, "await"):
        item = Await(method_result(method_result(source, "[Symbol.asyncIterator]"), "[element]"))
    b.open_block()
    b.open_loop()
    if keyword is None:
        destructure(b, field(node, "left"), item, lambda target, value: assign_to(b, target, value, node))
    else:
        destructure(
            b, field(node, "left"), item, lambda name, value: declare_variable(b, name, value, name, keyword.type)
        )
    _repeat(b, node.child_by_field_name("body"))
    b.close_block()


@on("try_statement")
def _try(b: Lowering, node: Node) -> None:
    failures = [b.fork()]
    counts = {key: len(key.assigned) for key in b.state if type(key) is Variable}
    finalizer = node.child_by_field_name("finalizer")
    jumps = [(states, len(states)) for states in _pending_jumps(b)] if finalizer is not None else []
    b.open_block()
    statements = field(node, "body").named_children
    hoist_constructors(b, statements)
    for statement in statements:  # the handler may start after any of them
        b.lower(statement)
        failures.append(b.fork())
    b.close_block()
    if (handler := node.child_by_field_name("handler")) is not None:
        succeeded = b.resume(failures[0].copy())
        b.join([*failures[1:], _interrupted(b, failures[0], counts)])
        b.open_block()
        if (caught := handler.child_by_field_name("parameter")) is not None:
            b.declared_type(handler)
            destructure(b, caught, ANYTHING, lambda name, value: b.declare(b.text(name), value))
        b.lower(handler.child_by_field_name("body"))
        b.close_block()
        b.join([succeeded])
    if finalizer is not None:
        normal = b.fork()
        passing = [state for states, earlier in jumps for state in states[earlier:]]
        b.join([*failures, _interrupted(b, failures[0], counts)])
        entered = b.fork()
        b.lower(finalizer)
        changed = {key: value for key, value in b.state.items() if entered.get(key) is not value}
        for state in passing:
            state.update(changed)
        b.resume(normal | changed)


def _interrupted(b: Lowering, start: State, counts: dict[Variable, int]) -> State:
    """The state after an error, which may come after any assignment since each variable had so many."""
    later = {variable: variable.assigned[count:] for variable, count in counts.items()}
    return start | {variable: b.slot(union(values)) for variable, values in later.items() if values}


def _pending_jumps(b: Lowering) -> Iterator[list[State]]:
    """The lists that collect the states of each `break` and `continue` that could be written here."""
    for loop in b.loops:
        yield from (loop.breaks, loop.continues)
    yield from (states for states in b.frame.breaks if states is not None)
    yield from (label.breaks for label in b.frame.labels.values())
