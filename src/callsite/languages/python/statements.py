"""Python's control flow."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import ANYTHING, Await, ClassOf, Expr, Member, Typed, method_result, standard, union
from callsite.languages.locals import State, narrowed
from callsite.languages.python.conditions import assume, instances_of, test
from callsite.languages.python.expressions import element, iterated
from callsite.languages.python.lowering import Lowering, last_name, on
from callsite.languages.python.module_fallback import MODULE_FALLBACK, record_answer
from callsite.languages.python.targets import bind_target, match_pattern
from callsite.languages.python.variants import lower_variants
from callsite.languages.syntax import operands

_PLAIN_MANAGERS = frozenset({"open", "closing", "aclosing", "TemporaryDirectory", "NamedTemporaryFile"})
"""The standard context managers that let every exception through. Any other may swallow one."""


@on("expression_statement")
def _expression(b: Lowering, node: Node) -> None:
    for part in node.named_children:
        if b.source[part.start_byte] not in b"\"'" or part.type != "string":  # a bare string is documentation
            b.lower(part)


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    for part in operands(node):
        value = b.lower(part)
        b.returns.append(value)
        if b.owner.type is not None:
            b.expect(value, b.owner.type)
        if b.owner.name == MODULE_FALLBACK and b.owner.parent == b.module.index:
            record_answer(b, part, value)
    b.stop()


@on("raise_statement")
def _raise(b: Lowering, node: Node) -> None:
    for part in node.named_children:
        b.lower(part)
    b.stop()


@on("break_statement", "continue_statement")
def _jump(b: Lowering, node: Node) -> None:
    b.jump(leaves=node.type == "break_statement")


@on("global_statement", "nonlocal_statement")
def _outer_names(b: Lowering, node: Node) -> None:
    for name in operands(node):
        if b.owner is not b.module:
            b.outer_names[b.text(name)] = node.type == "global_statement"
            if node.type == "global_statement":
                b.global_scopes.setdefault(b.text(name), set()).add(b.scope)
        b.read_name(name)


@on("delete_statement")
def _delete(b: Lowering, node: Node) -> None:
    """Once a class's member is deleted, its name finds what the class inherits."""
    for part in operands(node):
        for target in operands(part) if part.type in ("expression_list", "tuple") else (part,):
            value = b.lower(target)
            if type(value) is Member and _may_be_class(b, target.children[0], value.owner):
                b.write(value, ANYTHING)
            elif target.type == "identifier" and b.owner.kind == Kind.CLASS and b.owner.bases:
                if member := b.member_of(b.owner, b.text(target), (Kind.METHOD, Kind.PROPERTY, Kind.FIELD)):
                    member.flags |= Flag.CONDITIONAL


def _may_be_class(b: Lowering, written: Node, value: Expr) -> bool:
    name = last_name(b, written).lstrip("_")
    return type(value) is ClassOf or name == "cls" or name[:1].isupper()


@on("assert_statement")
def _assert(b: Lowering, node: Node) -> None:
    condition, *message = operands(node)
    narrowings = test(b, condition)
    for part in message:
        b.lower(part)
    assume(b, narrowings, holds=True)


@on("if_statement")
def _if(b: Lowering, node: Node) -> None:
    if lower_variants(b, node):
        return
    ends: list[State] = []
    for clause in (node, *node.children_by_field_name("alternative")):
        if clause.type == "else_clause":
            b.lower(clause)
            continue
        narrowings = test(b, clause.child_by_field_name("condition"))
        otherwise = b.fork()
        assume(b, narrowings, holds=True)
        b.lower(clause.child_by_field_name("consequence"))
        ends.append(b.resume(otherwise))
        assume(b, narrowings, holds=False)
    b.join(ends)


@on("for_statement", "while_statement")
def _loop(b: Lowering, node: Node) -> None:
    if node.type == "for_statement":
        source, target = iterated(b, node.child_by_field_name("right")), node.child_by_field_name("left")
        b.open_loop()
        bind_target(b, target, element(source, node), target or node)
    else:
        b.open_loop()
        assume(b, test(b, node.child_by_field_name("condition")), holds=True)
    b.lower(node.child_by_field_name("body"))
    breaks = b.close_loop()
    b.lower(node.child_by_field_name("alternative"))
    b.join(breaks)


@on("try_statement")
def _try(b: Lowering, node: Node) -> None:
    body, *clauses = operands(node)
    jumps = (b.loops[-1].breaks, b.loops[-1].continues) if b.loops else ()
    earlier_jumps = [(states, len(states)) for states in jumps]
    succeeded = b.resume(_lower_interruptible(b, body))
    failed = b.fork()
    ends: list[State] = []
    for clause in clauses:
        if clause.type == "except_clause":
            b.resume(failed.copy())
            if ends and _takes_group(clause):  # the clauses before it may have run too
                b.join([ends[-1].copy()])
            _handler(b, clause)
            ends.append(b.state)
    b.resume(succeeded)
    for clause in clauses:
        if clause.type not in ("except_clause", "finally_clause"):
            b.lower(clause)
    b.join(ends)
    if clauses and clauses[-1].type == "finally_clause":
        normal = b.fork()
        b.join([failed])
        entered = b.fork()
        interrupted = [state for states, count in earlier_jumps for state in states[count:]]
        b.lower(clauses[-1])
        changes = {key: value for key, value in b.state.items() if entered.get(key) is not value}
        for state in interrupted:  # a `break` or a `continue` leaves through this clause too
            state.update(changes)
        b.resume(normal | changes)


def _lower_interruptible(b: Lowering, body: Node) -> State:
    """Lower a block that an exception may leave at any point. Returns the state after it has been left so."""
    interrupted = b.fork()
    counts = {variable: len(variable.assigned) for variable in b.scope.variables.values()}
    for statement in body.named_children:
        b.lower(statement)
    for variable in b.scope.variables.values():
        if assigned := variable.assigned[counts.get(variable, 0) :]:
            earlier = [narrowed(interrupted[variable], interrupted)] if variable in interrupted else []
            interrupted[variable] = b.slot(union([*earlier, *assigned]))
    return {key: value for key, value in interrupted.items() if type(key) is not Member or key in b.state}


def _takes_group(clause: Node) -> bool:
    """Whether it is an `except*` clause, which binds a group of the exceptions that it names."""
    return any(child.type == "*" for child in clause.children)


def _handler(b: Lowering, clause: Node) -> None:
    for part in operands(clause):
        if part.type == "as_pattern":
            caught = instances_of(b.lower(part.children[0]))
            bind_target(b, part.children[-1], standard("BaseExceptionGroup") if _takes_group(clause) else caught, part)
        else:
            b.lower(part)


@on("with_statement")
def _with(b: Lowering, node: Node) -> None:
    is_async = node.children[0].type == "async"
    suppresses = False
    for part in operands(node):
        if part.type != "with_clause":
            if suppresses and part.type == "block":
                b.join([_lower_interruptible(b, part)])
            else:
                b.lower(part)
            continue
        for item in (each.children[0] for each in operands(part)):
            if item.type == "parenthesized_expression" and operands(item):
                item = operands(item)[0]
            suppresses |= last_name(b, item.child(0) if item.type == "as_pattern" else item) not in _PLAIN_MANAGERS
            if item.type != "as_pattern":
                b.lower(item)
                continue
            entered = method_result(b.lower(item.children[0]), "__aenter__" if is_async else "__enter__")
            bind_target(b, item.children[-1], Await(entered) if is_async else entered, item)


@on("as_pattern")
def _as_pattern(b: Lowering, node: Node) -> None:
    b.lower(node.children[0])
    bind_target(b, node.children[-1], ANYTHING, node)


@on("match_statement")
def _match(b: Lowering, node: Node) -> None:
    subjects = [b.lower(part) for part in node.children_by_field_name("subject")]
    subject = subjects[0] if len(subjects) == 1 else ANYTHING
    body = node.child_by_field_name("body")
    if body is None:
        return
    ends: list[State] = []
    for case in operands(body):
        otherwise = b.fork()
        is_single = sum(part.type == "case_pattern" for part in case.children) == 1
        for part in operands(case):
            if part.type == "if_clause":
                narrowings = test(b, part.children[-1])
                guarded = b.fork()
                b.join([otherwise])  # what the pattern and the guard have bound stays bound if the guard fails
                otherwise = b.resume(guarded)
                assume(b, narrowings, holds=True)
            elif part.type != "case_pattern":
                b.lower(part)
            elif type(matched := match_pattern(b, part, subject if is_single else ANYTHING)) is Typed and is_single:
                b.narrow(subject, matched)
        ends.append(b.resume(otherwise))
    b.join(ends)
