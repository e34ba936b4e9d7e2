"""Kotlin's functions and lambdas, and how any declaration becomes visible."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind, Parameter, Passing
from callsite.facts.expressions import ANYTHING, NOTHING, Defined, Expr, LambdaReceiver, standard
from callsite.languages.class_based import child, children
from callsite.languages.java.rules import CALLED_BY_SYNTAX, TEST_ANNOTATIONS
from callsite.languages.kotlin.lowering import Lowering, on
from callsite.languages.kotlin.operators import operate
from callsite.languages.kotlin.types import TYPES, is_function_type, last_token, type_parameters, written_type
from callsite.languages.syntax import field

_WITHOUT_IT = frozenset({
    "run", "apply", "with", "lazy", "runCatching", "synchronized", "buildString", "buildList", "withContext", "launch",
    "require", "check", "assert", "getOrPut", "getOrElse",
})  # fmt: skip
"""Functions whose lambda takes nothing, so that `it` there is still that of the lambda around it."""


def modifiers(b: Lowering, node: Node) -> set[str]:
    """Returns a declaration's modifier keywords, and the names of its annotations."""
    written = children(child(node, "modifiers"))
    return {b.text(each).partition("(")[0].rpartition(".")[2].lstrip("@") for each in written}


def declared(b: Lowering, kind: str, node: Node, name: Node, body: Node | None, flags: int = 0) -> Definition:
    marks = modifiers(b, node)
    if "private" in marks:
        flags |= Flag.PRIVATE
    elif "internal" not in marks and not b.is_local:
        flags |= Flag.EXPORTED
    flags |= (Flag.ABSTRACT if "abstract" in marks else 0) | (Flag.TEST if marks & TEST_ANNOTATIONS else 0)
    written = child(node, "modifiers")
    annotations = children(written, "annotation")
    start = annotations[-1].next_sibling or written.next_sibling if written and annotations else None
    made = b.symbol(kind, node, name, flags, body, start=start)
    mark_annotations(b, made, node)
    return made


def mark_annotations(b: Lowering, made: Definition, node: Node) -> None:
    for annotation in children(child(node, "modifiers"), "annotation"):
        for each in children(annotation, "user_type", "constructor_invocation"):
            name = each if each.type == "user_type" else each.children[0]
            b.mark_decorator(made, name, last_token(name), child(each, "value_arguments"))


def make_visible(b: Lowering, made: Definition, owner: Definition) -> None:
    is_shared = owner is b.module and not made.flags & Flag.PRIVATE
    if made.flags & Flag.RECEIVER:
        b.add_extension(
            made, b.definitions[b.scope.container] if b.is_local else owner, b.package if is_shared else None
        )
    elif b.is_local:
        b.bind_local(made)
    else:
        b.add_member(owner, made)
        if is_shared:
            b.publish(b.package, made.name, made)
    if is_shared and made.kind == Kind.FUNCTION:
        b.add_member(b.facade, made)


def receiver_type(node: Node) -> Node | None:
    """Returns the `A` of `fun A.name()` or `val A.name`."""
    dot = child(node, ".")
    return dot.prev_named_sibling if dot is not None else None


def add_receiver(b: Lowering, node: Node) -> Expr | None:
    written = receiver_type(node)
    if written is None:
        return None
    receiver = b.lower(written)
    b.add_parameter(Parameter("this", Passing.POSITION, receiver, None))
    return receiver


@on("function_declaration")
def _function(b: Lowering, node: Node) -> None:
    owner, body = b.owner, child(node, "function_body")
    flags = Flag.RECEIVER if receiver_type(node) is not None else 0
    flags |= Flag.ABSTRACT if body is None and owner.kind == Kind.INTERFACE else 0
    kind = Kind.FUNCTION if owner is b.module or b.is_local else Kind.METHOD
    made = declared(b, kind, node, field(node, "name"), body, flags)
    make_visible(b, made, owner)
    if made.name in CALLED_BY_SYNTAX or made.name.startswith("component"):
        b.add_operator(made)
    inside(b, made, node)


@on("anonymous_function")
def _anonymous_function(b: Lowering, node: Node) -> Expr:
    made = b.anonymous(Kind.FUNCTION, node, child(node, "function_body"))
    inside(b, made, node)
    return Defined(made.index)


def inside(b: Lowering, made: Definition, node: Node) -> None:
    b.enter_inside(made)
    b.labelled.append(("", made))
    type_parameters(b, node)
    b.lower(child(node, "modifiers"))
    declare_context(b, node)
    with b.receiving(made.name, add_receiver(b, node)):
        for each, parameter, value in parameters(b, child(node, "function_value_parameters")):
            b.add_parameter(parameter, name_of(each).start_byte)
            b.declare_local(parameter.name, value, is_callable=is_function_type(b, each))
        colon = child(node, ":")
        if colon is not None and (result := colon.next_named_sibling) is not None and result.type in TYPES:
            made.type = b.lower(result)
        b.lower_all(children(node, "constructor_delegation_call", "block"))
        lower_body(b, child(node, "function_body"))
    b.labelled.pop()
    b.leave()


def declare_context(b: Lowering, node: Node) -> None:
    """Declare the context parameters of a function or a property. They are locals, since no call writes them."""
    keyword = child(node, "fun", "val", "var") if b.contexts else None
    written = keyword and child(b.contexts.get(keyword.start_byte), "function_value_parameters")
    for each, parameter, value in parameters(b, written):
        b.declare_local(parameter.name, value, is_callable=is_function_type(b, each))


def lower_body(b: Lowering, node: Node | None) -> None:
    """Lower a function's body. One after `=` gives the owner its type, if it declares none."""
    if node is not None and node.children[0].type == "=":
        b.give_back(b.lower(children(node)[-1]))
    else:
        b.owner.type = b.owner.type or NOTHING
        b.lower(node)


def parameters(b: Lowering, node: Node | None) -> Iterator[tuple[Node, Parameter, Expr]]:
    """Yields each parameter's node, its `Parameter`, and its type inside the function."""
    for each in children(node, "parameter", "class_parameter", "variable_declaration"):
        before, after = each.prev_named_sibling, each.next_sibling
        marks = before if before is not None and before.type == "parameter_modifiers" else child(each, "modifiers")
        annotations = tuple(b.lower_all(children(marks, "annotation")))
        wanted, is_rest = written_type(b, each) or ANYTHING, marks is not None and "vararg" in b.text(marks)
        equals = after if after is not None and after.type == "=" else child(each, "=")
        if equals is not None:
            b.expect(b.lower(equals.next_named_sibling), wanted)
        name, passing = b.spelling(name_of(each)), Passing.REST if is_rest else Passing.EITHER
        nullable = "?" if child(each, "nullable_type") else ""
        parameter = Parameter(name, passing, wanted, equals and ANYTHING, marks=nullable, metadata=annotations)
        yield each, parameter, standard("Array", wanted) if is_rest else wanted


def name_of(node: Node) -> Node:
    return child(node, "identifier") or last_token(node)


def declare_variables(b: Lowering, node: Node, value: Expr, *, is_callable: bool = False) -> None:
    """Declare the locals of `name`, `name: Type` or `(first, second)`."""
    if node.type == "multi_variable_declaration":
        value = b.once(value)
        for position, each in enumerate(children(node, "variable_declaration"), 1):
            token = each.prev_sibling or each
            declare_variables(b, each, operate(b, each, token, value, f"component{position}"))
        return
    wanted = written_type(b, node)
    if wanted is not None:
        b.expect(value, wanted)
    b.declare_local(b.spelling(name_of(node)), wanted or value, is_callable=is_callable or is_function_type(b, node))


def _may_pass_it(b: Lowering, name: str, use: Node) -> bool:
    """Whether the file imports a namesake of a standard function, or declares one whose lambda takes an argument."""
    if name in b.foreign_imports:
        return True
    for function in b.declarations_named(name, use):
        for last in children(child(function, "function_value_parameters"), "parameter")[-1:]:
            if len(children(child(child(last, "function_type"), "function_type_parameters"))) == 1:
                return True
    return False


@on("lambda_literal")
def _lambda(b: Lowering, node: Node) -> Expr:
    written, label = child(node, "lambda_parameters"), b.label
    statements = [each for each in children(node) if each != written]
    made = b.anonymous(Kind.FUNCTION, node, statements[0] if statements else None)
    b.enter_inside(made)
    b.label = ""
    b.labelled.append((label or "{}", made))
    for each in children(written):
        declare_variables(b, each, b.add_parameter(Parameter("", Passing.POSITION, None, None), each.start_byte))
    if child(node, "->") is None and (label not in _WITHOUT_IT or _may_pass_it(b, label, node)):
        b.declare_local("it", b.add_parameter(Parameter("it", Passing.POSITION, None, NOTHING)), is_callable=True)
    with b.receiving(label, LambdaReceiver(made.index)):
        values = b.lower_all(statements)
    b.give_back(values[-1] if values else NOTHING)
    b.labelled.pop()
    b.label = label
    b.leave()
    return Defined(made.index)
