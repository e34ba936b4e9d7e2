"""Statements, as far as they open scopes and declare locals."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import DECLARED_IN_BLOCK, Kind
from callsite.facts.expressions import ANYTHING, Defined, Expr, Name, Operator
from callsite.languages.c.expressions import BOOL, arguments_of, construct, initialize, operated
from callsite.languages.c.functions import body, macro_function
from callsite.languages.c.lowering import Lowering, has_word, on
from callsite.languages.c.operators import RANGE_FUNCTIONS, unnamed_call
from callsite.languages.c.outline import is_macro_like
from callsite.languages.c.types import INFERRED, NAMES, Declarator, declarator, parameters, part_at, type_of
from callsite.languages.fragments import parse_fragment
from callsite.languages.syntax import field, operands
from callsite.schema.keys import ANONYMOUS


@on("compound_statement", "if_statement", "for_statement", "while_statement", "switch_statement")
def _scope(b: Lowering, node: Node) -> None:
    if not b.in_function and node.type == "compound_statement":
        macro_function(b, node)
        return
    b.open_block()
    for child in node.named_children:
        b.lower(child)
    b.close_block()


@on("return_statement")
def _return(b: Lowering, node: Node) -> None:
    b.returns += [initialize(b, part, b.owner.type or ANYTHING) for part in operands(node)]


@on("for_range_loop")
def _range_loop(b: Lowering, node: Node) -> None:
    b.open_block()
    b.lower(node.child_by_field_name("initializer"))
    ranged, colon = b.slot(b.lower(field(node, "right"))), field(node, "right").prev_sibling or node
    for name in RANGE_FUNCTIONS:
        unnamed_call(b, name, colon, field(node, "right"), (ranged,))
    item = operated(b, Operator(ranged, "begin", 0), "operator*")
    _declare(b, declarator(b, field(node, "declarator"), type_of(b, field(node, "type"))), item)
    b.lower(field(node, "body"))
    b.close_block()


@on("requires_expression")
def _requirements(b: Lowering, node: Node) -> Expr:
    b.open_block()
    if (written := node.child_by_field_name("parameters")) is not None:
        _declare_parameters(b, written)
    b.lower(field(node, "requirements"))
    b.close_block()
    return BOOL


def _declare_parameters(b: Lowering, written: Node) -> None:
    for parameter in operands(written):
        base = type_of(b, parameter.child_by_field_name("type"))
        _declare(b, declarator(b, parameter.child_by_field_name("declarator"), base), ANYTHING)


@on("catch_clause")
def _catch(b: Lowering, node: Node) -> None:
    b.open_block()
    _declare_parameters(b, field(node, "parameters"))
    b.lower(field(node, "body"))
    b.close_block()


@on("lambda_expression")
def _lambda(b: Lowering, node: Node) -> Expr:
    written, code = node.child_by_field_name("declarator"), field(node, "body")
    made = b.define(Kind.FUNCTION, ANONYMOUS, None if b.in_macro else node, signature=b.header(node, code))
    b.open_block()
    for capture in operands(field(node, "captures")):
        if capture.type == "lambda_capture_initializer":
            b.deduced.add(b.declare_local(field(capture, "left"), b.lower(field(capture, "right"))))
    b.enter(made)
    if written is not None and written.child_by_field_name("parameters") is not None:
        parameters(b, made, written)
    body(b, made, code)
    b.leave()
    b.close_block()
    return Defined(made.index)


def local_declaration(b: Lowering, node: Node) -> None:
    written, parts = field(node, "type"), node.children_by_field_name("declarator")
    first = parts[0] if parts else node
    inner = first.child_by_field_name("declarator") or first
    is_object = b.is_cpp and len(parts) == 1 and inner.type == "identifier" and written.type in NAMES
    if is_object and (arguments := _construction(b, node, first)) is not None:
        b.declare_local(inner, construct(b, node, written, arguments))
        return
    base = type_of(b, written)
    for part in parts:
        found = declarator(b, part, base)
        if found.function is not None and (b.is_cpp or is_macro_like(b.text(written).encode())):
            # `T *x(y);` is an object, and what follows a macro with no semicolon is a call.
            if b.is_cpp and found.name is not None and not has_word(b, node, "extern"):
                first_argument, *_ = *_reparsed_arguments(b, field(found.function, "parameters")), ANYTHING
                _declare(b, found, first_argument)
            elif has_word(b, node, "extern"):
                _mention(b, found)
        elif found.function is not None or has_word(b, node, "extern"):
            _mention(b, found)
        else:
            given = found.value or node.child_by_field_name("value")
            _declare(b, found, ANYTHING if given is None else _initial_value(b, given, found))


def _initial_value(b: Lowering, given: Node, found: Declarator) -> Expr:
    """`auto x{value}` and `auto x(value)` have the type of the one value."""
    is_direct = given.type == "argument_list" or (given.type == "initializer_list" and not _follows_equals(given))
    if found.type is INFERRED and is_direct and len(inner := operands(given)) == 1:
        return b.lower(inner[0])
    return initialize(b, given, found.type)


def _follows_equals(node: Node) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type == "="


def _construction(b: Lowering, declaration: Node, part: Node) -> tuple[Expr, ...] | None:
    """The arguments of `T x;`, `T x(a)` or `T x{a}`. None if the declaration is of another form."""
    if has_word(b, declaration, "extern") or declaration.child_by_field_name("value") is not None:
        return None
    if part.type == "function_declarator":
        return _reparsed_arguments(b, field(part, "parameters"))
    if part.type == "init_declarator":
        value = field(part, "value")
        is_direct = part.child_count == 2 and not any(each.type == "initializer_pair" for each in value.children)
        return arguments_of(b, value) if is_direct else None
    return () if part.type == "identifier" else None


def _reparsed_arguments(b: Lowering, node: Node) -> tuple[Expr, ...]:
    """Lower the arguments of a local `T x(a, b)`, which the grammar mistakes for a function's declaration."""
    code = b.source[node.start_byte : node.end_byte].replace(b"\\\n", b"  ")
    root = parse_fragment(b.grammar, b"0,f", code, b";", node.start_byte)
    found = root and root.descendant_for_byte_range(node.start_byte, node.end_byte)
    return arguments_of(b, found) if found is not None and found.type == "argument_list" else (ANYTHING,)


def _mention(b: Lowering, found: Declarator) -> None:
    """Record a local declaration of an outside function or variable as a read of its name."""
    if found.name is not None:
        name = b.text(found.name)
        if b.scope.find(name) is not None:  # it hides the local of an outer block
            b.declare(name, Name(name, b.namespace_scope), fixed=True).names_definition = True
        b.publish(DECLARED_IN_BLOCK, name, b.module)
        b.read(found.name)


def _declare(b: Lowering, found: Declarator, value: Expr) -> None:
    if found.name is None:
        return
    if found.name.type != "structured_binding_declarator":
        variable = b.declare_local(found.name, value if found.type is INFERRED else found.type)
        if found.type is INFERRED:
            b.deduced.add(variable)
        return
    whole = b.slot(value)
    for position, token in enumerate(operands(found.name)):
        b.declare_local(token, part_at(whole, position))
