"""`const`, `let` and `var`. One that holds a function, a class or a module is lowered as that, under its name."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Definition, Flag, Kind
from callsite.facts.expressions import ANYTHING, NOTHING, Defined, Expr, Typed, standard, union
from callsite.facts.files import Use
from callsite.languages.syntax import field, operands
from callsite.languages.typescript.calls import callee
from callsite.languages.typescript.classes import lower_class
from callsite.languages.typescript.commonjs import import_required, is_exports
from callsite.languages.typescript.expressions import as_written, is_route_table
from callsite.languages.typescript.functions import lower_constructor, lower_function
from callsite.languages.typescript.jsdoc import commented_type
from callsite.languages.typescript.lowering import FUNCTION_NODES, STRING, Holder, Lowering, instance, on, unwrapped
from callsite.languages.typescript.objects import add_entries, new_object
from callsite.languages.typescript.patterns import destructure
from callsite.languages.typescript.procedures import defines_handler, lower_inside
from callsite.languages.typescript.prototypes import define_constructor, holder_of, is_constructor
from callsite.languages.typescript.types import type_arguments
from callsite.languages.typescript.urls import are_options, declare_string, may_shape_request, typed_as


@on("lexical_declaration", "variable_declaration", "using_declaration")
def _declaration(b: Lowering, node: Node) -> None:
    keyword, declarators = node.children[0].type, operands(node)
    for declarator in declarators:
        if declarator.type == "variable_declarator":
            _declarator(b, declarator, node if len(declarators) == 1 else declarator, keyword)
        else:
            b.lower(declarator)


def _declarator(b: Lowering, node: Node, statement: Node, keyword: str) -> None:
    pattern, written = node.children[0], node.child_by_field_name("value")
    if written is not None and import_required(b, pattern, written, statement):
        return
    declared = b.declared_type(node) or commented_type(b, statement)
    declared = None if declared == ANYTHING and written is not None else declared
    if pattern.type != "identifier":
        value = ANYTHING if written is None else as_written(b, written)
        destructure(b, pattern, declared or value, lambda name, item: declare_variable(b, name, item, name, keyword))
        return
    if written is None:
        declare_variable(b, pattern, None, statement, keyword, declared)
        return
    inner = unwrapped(written)
    if keyword == "const" and b.at_top and defines_handler(b, inner):
        declare_variable(b, pattern, None, statement, keyword, declared)
        if (variable := b.member_of(b.owner, b.text(pattern), (Kind.VARIABLE,))) is not None:
            b.add_value(variable, lower_inside(b, variable, inner))
        return
    is_stable = keyword == "const" or not _is_member(b, keyword) or not b.is_reassigned(b.text(pattern))
    made = _as_definition(b, pattern, inner, statement, keyword) if is_stable else None
    if made is not None:
        value = Defined(made.index)
    elif (literal := _literal_in(inner)) is not None:
        value = _as_object(b, pattern, literal, inner, as_symbols=_is_member(b, keyword) and declared is None)
    else:
        value = b.lower(written)
        if inner.type == written.type == "array":
            value = _with_pushed_elements(b, pattern, value)
        _remember_holder(b, b.text(pattern), inner, value)
    if declared is not None:
        b.expect(value, declared)
    if made is None:
        declare_variable(b, pattern, value, statement, keyword, declared)


def _with_pushed_elements(b: Lowering, name: Node, array: Expr) -> Expr:
    """The value of an array literal, which may hold anything if the file pushes to a variable of its name."""
    if not b.is_typed or b.text(name).encode() + b".push(" not in b.source:
        return array
    held = array.arguments if type(array) is Typed else ()
    return standard("Array", union([*held, ANYTHING]))


def _is_member(b: Lowering, keyword: str) -> bool:
    return b.at_top or (keyword == "var" and b.scope.container == b.owner.index)


def declare_variable(
    b: Lowering, token: Node, value: Expr | None, statement: Node, keyword: str, declared: Expr | None = None
) -> None:
    name = b.text(token)
    if not _is_member(b, keyword):
        scope = b.scope.function if keyword == "var" else b.scope
        if value is None and type(declared) is Defined and keyword == "let":
            # A function type does not say what runs, but what is assigned later does.
            b.declare(name, NOTHING, scope=scope).declared = declared
        elif declared == STRING and b.is_typed:
            declare_string(b, name, value or NOTHING, scope)
        elif declared is not None and b.is_typed:
            if keyword == "const" and value and (may_shape_request(b, declared, value) or are_options(b, name, value)):
                declared = typed_as(declared, value)
            b.declare(name, declared, fixed=True, scope=scope)
        elif value is not None or name not in scope.variables:
            b.declare(name, declared or value or NOTHING, scope=scope).declared = declared
        return
    variable = b.member_of(b.owner, name, (Kind.VARIABLE,))
    if variable is None:
        is_constant = keyword == "const" or (value is not None and not b.is_reassigned(name))
        flags = Flag.CONSTANT if is_constant else 0
        variable = b.symbol(Kind.VARIABLE, name, statement, token, flags=flags)
        b.add_member(b.owner, variable)
        b.bound.append(variable)
    else:
        b.site(Use.WRITE, Defined(variable.index), token, token)
    variable.type = variable.type or declared
    if value is not None and (
        variable.type is None or (keyword == "const" and b.is_typed and is_route_table(b, value))
    ):
        b.add_value(variable, value)
    elif value is not None and variable.type is not None and may_shape_request(b, variable.type, value):
        b.add_value(variable, typed_as(variable.type, value))


def _bind(b: Lowering, made: Definition, keyword: str) -> None:
    inner = b.scope
    b.scope = inner.function if keyword == "var" else inner
    b.bind(made)
    b.holders[b.scope, made.name] = Holder(made, is_static=True)
    b.scope = inner


def _as_definition(b: Lowering, token: Node, value: Node, statement: Node, keyword: str) -> Definition | None:
    name = b.text(token)
    wrappers, value = b.function_wrappers.peel(value, b.source)
    is_exported = value.type == "assignment_expression" and is_exports(b, value.children[0])
    if is_exported and b.text(value.children[0]) != "exports":
        value = value.children[-1]
    if value.type == "class" and not wrappers:
        made = b.symbol(Kind.CLASS, name, statement, token, body=field(value, "body"))
        _bind(b, made, keyword)
        lower_class(b, made, value)
    elif value.type not in FUNCTION_NODES:
        return None
    elif is_constructor(b, name, value):
        made = define_constructor(b, token, statement, value)
        _bind(b, made, keyword)
        lower_constructor(b, made, value, statement)
    else:
        made = b.symbol(Kind.FUNCTION, name, statement, token, body=field(value, "body"))
        _bind(b, made, keyword)
        lower_function(b, made, value, None, statement)
    if is_exported:
        made.flags |= Flag.EXPORTED
        b.add_value(b.module, Defined(made.index))
    for call in reversed(wrappers):
        function, callee_token = callee(b, call.children[0])
        rest = [b.lower(argument) for argument in operands(call.children[-1])[1:]]
        written = type_arguments(b, call.child_by_field_name("type_arguments"))
        # Held in a slot, the function is not given the type that the wrapper expects, and so keeps its own.
        keeps_its_type = not written and b.text(call.children[0]) in b.function_wrappers.untyped
        wrapped = b.slot(Defined(made.index)) if keeps_its_type else Defined(made.index)
        b.call(call, callee_token, function, (wrapped, *rest), (), written)
    return made


def _literal_in(node: Node) -> Node | None:
    """The object literal in `{}`, `{} as const` and `{} satisfies T`."""
    while node.type == "satisfies_expression" or (node.type == "as_expression" and node.children[-1].type == "const"):
        node = node.children[0]
    return node if node.type == "object" else None


def _as_object(b: Lowering, token: Node, literal: Node, written: Node, *, as_symbols: bool) -> Expr:
    made = new_object(b, b.text(token))
    b.holders[b.scope, b.text(token)] = Holder(made)
    is_checked = written.type == "satisfies_expression"
    add_entries(b, Holder(made), literal, as_symbols=as_symbols and not is_checked)
    while written.type != "object":
        if written.type == "satisfies_expression":
            b.expect(instance(made), b.type_of(written.children[-1]))
        written = written.children[0]
    return instance(made)


def _remember_holder(b: Lowering, name: str, written: Node, value: Expr) -> None:
    """Record another name for a holder, as in `const proto = Foo.prototype` or `const api = module.exports = {}`."""
    holder = None
    if value == b.itself:
        holder = Holder(b.module)
    elif type(value) is Typed and type(value.name) is Defined and not b.is_typed:
        made = b.definitions[value.name.definition]
        holder = Holder(made) if made.kind == Kind.CLASS else None
    elif written.type == "member_expression" and not b.is_typed:
        holder = holder_of(b, written)
    if holder is not None:
        b.holders[b.scope, name] = holder
