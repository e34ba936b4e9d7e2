"""Go's declarations: functions, methods, types, variables and constants."""

from __future__ import annotations

import re

from tree_sitter import Node

from callsite.facts.definitions import CALLED, Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, Defined, Expr, Name, Typed
from callsite.facts.files import ALIASES, METHODS, extension_namespace
from callsite.languages.go.expressions import values_for
from callsite.languages.go.lowering import Lowering, on, visibility
from callsite.languages.go.types import function_type, members, name_token, signature, type_of, type_parameters
from callsite.languages.syntax import comment_above, field, operands
from callsite.schema.keys import ANONYMOUS

_TEST = re.compile(r"(Test|Benchmark|Fuzz|Example)(?![a-z])")
_TYPE_KINDS = {"struct_type": Kind.CLASS, "interface_type": Kind.INTERFACE}


@on("function_declaration")
def _function(b: Lowering, node: Node) -> None:
    function = _named_function(b, Kind.FUNCTION, node)
    if function.name != "init":  # a package may have many, and nothing can name them
        b.introduce(function)
    b.enter(function)
    type_parameters(b, node.child_by_field_name("type_parameters"))
    _body(b, node, signature(b, function, node))
    b.leave()


@on("method_declaration")
def _method(b: Lowering, node: Node) -> None:
    receivers = operands(field(node, "receiver"))
    written = receivers[0].children[-1] if receivers else None
    if written is None or (token := name_token(written)) is None:
        return
    extension = _extension(b, written, token)
    b.enter(extension)
    for index in extension.type_parameters:
        b.bind_local(b.definitions[index])
    method = _named_function(b, Kind.METHOD, node)
    b.add_member(extension, method)
    b.publish(METHODS, method.name, method)
    b.enter(method)
    receiver = type_of(b, written)
    names = [(b.text(name), receiver) for name in receivers[0].children_by_field_name("name")]
    _body(b, node, names + signature(b, method, node))
    b.leave()
    b.leave()


def _extension(b: Lowering, receiver: Node, token: Node) -> Definition:
    """Returns the extension that holds the methods of a receiver's type.

    Each method names the type's parameters afresh, so only the methods that name them alike share an extension.
    """
    written = b.text(receiver).strip("(*) ")
    if written not in b.extensions:
        extension = b.extensions[written] = b.define(Kind.EXTENSION, b.text(token))
        b.enter(extension)
        names = re.findall(r"\w+", written.partition("[")[2])
        arguments = tuple(Typed(Defined(b.add_type_parameter(name).index), ()) for name in names)
        extension.extended = Typed(Name(extension.name, 0), arguments)
        b.leave()
    return b.extensions[written]


def _named_function(b: Lowering, kind: str, node: Node) -> Definition:
    token = field(node, "name")
    name = b.text(token)
    flags = visibility(name) | (Flag.TEST if b.path.endswith("_test.go") and _TEST.match(name) else 0)
    header = b.header(node, node.child_by_field_name("body"))
    return b.define(kind, name, node, token, flags=flags, signature=header, docstring=comment_above(node))


@on("func_literal")
def _literal(b: Lowering, node: Node) -> Expr:
    function = b.define(Kind.FUNCTION, ANONYMOUS, node, signature=b.header(node, node.child_by_field_name("body")))
    b.enter(function)
    _body(b, node, signature(b, function, node))
    b.leave()
    return Defined(function.index)


def _body(b: Lowering, node: Node, variables: list[tuple[str, Expr]]) -> None:
    if b.is_library:
        return
    for name, value in variables:
        b.declare_local(name, value)
    if (body := node.child_by_field_name("body")) is not None:
        for statements in body.named_children:  # the parameters' scope is the body's own block
            b.lower(statements)


def _specs(declaration: Node) -> list[tuple[Node, Node]]:
    """Returns each spec of a declaration with its span, which includes the keyword unless they are in brackets."""
    parts = operands(declaration)
    if parts and parts[0].type == "var_spec_list":
        return [(spec, spec) for spec in operands(parts[0]) if not spec.is_error]
    is_grouped = declaration.children[-1].type == ")"
    return [(spec, spec if is_grouped else declaration) for spec in parts if not spec.is_error]


@on("type_declaration")
def _types(b: Lowering, node: Node) -> None:
    for spec, span in _specs(node):
        token, written = field(spec, "name"), field(spec, "type")
        name = b.text(token)
        has_members = spec.type == "type_spec" and written.type in _TYPE_KINDS
        kind = Kind.TYPE if spec.type == "type_alias" else _TYPE_KINDS.get(written.type, Kind.CLASS)
        header = b.header(span).partition("{")[0].rstrip() if has_members else b.header(span)
        made = b.define(
            kind, name, span, token, flags=visibility(name), signature=header, docstring=comment_above(span)
        )
        b.introduce(made)
        b.enter(made)
        type_parameters(b, spec.child_by_field_name("type_parameters"))
        if has_members:
            members(b, made, written)
        elif kind == Kind.TYPE:
            made.target = type_of(b, written)
            if (original := name_token(written)) is not None:
                b.publish(extension_namespace(b.text(original)), ALIASES, made)
        elif written.type == "function_type":
            b.add_member(made, function_type(b, written, CALLED))
        elif type(underlying := type_of(b, written)) is Typed:
            made.bases, made.has_underlying_type = (underlying,), True
        b.leave()


@on("var_declaration", "const_declaration")
def _variables(b: Lowering, node: Node) -> None:
    is_constant = node.type == "const_declaration"
    declared: Expr | None = None
    values: list[Expr] = []
    for spec, span in _specs(node):
        tokens = [token for token in spec.children_by_field_name("name") if token.is_named]
        written, given = spec.child_by_field_name("type"), spec.child_by_field_name("value")
        if given is not None or not is_constant:  # a constant with no value repeats the one above it
            declared = None if written is None else type_of(b, written)
            values = [] if given is None else values_for(b, given, len(tokens))
        for position, token in enumerate(tokens):
            name, value = b.text(token), values[position] if position < len(values) else None
            if b.owner is not b.module:
                is_literal = value is not None and type(value) is Defined and declared is not None
                b.declare_local(name, (value if is_literal else declared or value) or ANYTHING)
            elif name != "_":
                variable = b.define(
                    Kind.VARIABLE, name, span, token, flags=visibility(name) | (Flag.CONSTANT if is_constant else 0),
                    signature=b.header(span).partition(" {")[0][:120], docstring=comment_above(span),
                )  # fmt: skip
                variable.type, variable.value = declared, value
                b.introduce(variable)
