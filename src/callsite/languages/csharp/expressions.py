"""C#'s expressions."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Await,
    Element,
    Expr,
    Index,
    Literal,
    Standard,
    Tuple,
    is_literal,
    method_result,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.class_based import child, children, instance_of
from callsite.languages.csharp.calls import lower_as
from callsite.languages.csharp.lowering import Lowering, on
from callsite.languages.csharp.operators import call_by_pattern, operate
from callsite.languages.csharp.patterns import take_apart
from callsite.languages.csharp.types import (
    BOOLEAN,
    array_of,
    class_named,
    token_of,
    type_arguments,
    type_of,
)
from callsite.languages.syntax import field

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SUFFIXES = {"l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64", "f": "Single", "m": "Decimal"}


@on("identifier")
def _name(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    name = b.spelling(node)
    if name == "_" and b.scope.find(name) is None:
        return ANYTHING
    value = b.name(name)
    if b.may_be_site:
        b.site(use, value, node, node)
    return value


@on("generic_name", "alias_qualified_name", "qualified_name")
def _generic(b: Lowering, node: Node) -> Expr:
    """Lower `Name<T>`, which is a class before a dot, and anywhere else a method that is not called."""
    parent = node.parent
    if node.type == "generic_name" and not (parent and parent.type == "member_access_expression"):
        type_arguments(b, node)
        return _name(b, node.children[0])
    return type_of(b, node) if node.type == "generic_name" else class_named(b, node)


def _owner(b: Lowering, node: Node) -> Expr:
    return b.tested if node.type == "member_binding_expression" else b.lower(node.children[0])


@on("member_access_expression", "member_binding_expression")
def _member(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    name = node.children[-1]
    type_arguments(b, name)
    token = token_of(name)
    value = b.extended(_owner(b, node), b.spelling(token))
    b.site(use, value, token, node)
    return value


@on("conditional_access_expression")
def _conditional_access(b: Lowering, node: Node) -> Expr:
    return b.lower_against(b.once(b.lower(node.children[0])), node.children[-1])


@on("element_access_expression", "element_binding_expression")
def _element(b: Lowering, node: Node) -> Expr:
    is_bound = node.type == "element_binding_expression"
    owner = b.tested if is_bound else b.once(b.lower(node.children[0]))
    keys = children(node if is_bound else node.children[-1])
    values = b.lower_all(keys)
    b.operator_call(node, node if is_bound else node.children[-1], "this", b.member(owner, b.rules.indexing), *values)
    is_slice = len(keys) == 1 and keys[0].children[-1].type == "range_expression"
    return owner if is_slice else Index(owner, values[0] if len(values) == 1 else ANYTHING)


@on("assignment_expression")
def _assignment(b: Lowering, node: Node) -> Expr:
    left, right = node.children[0], node.children[-1]
    if left.type in ("tuple_expression", "declaration_expression"):
        take_apart(b, left, b.once(b.lower(right)))
        return ANYTHING
    target = _written(b, left)
    value, token = lower_as(b, right, target), field(node, "operator")
    if token.type not in ("=", "??="):
        name = f"operator{token.type}"
        b.operator_call(node, token, name, b.member(target, name), value)
        operate(b, node, token, token.type[:-1], target, target, value)
    return target


def _written(b: Lowering, node: Node) -> Expr:
    if node.type == "identifier":
        return _name(b, node, Use.WRITE)
    if node.type == "conditional_access_expression" and node.children[-1].type == "member_binding_expression":
        outer, b.tested = b.tested, b.once(b.lower(node.children[0]))
        value, b.tested = _member(b, node.children[-1], Use.WRITE), outer
        return value
    return _member(b, node, Use.WRITE) if node.type == "member_access_expression" else b.lower(node)


@on("prefix_unary_expression", "postfix_unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    is_prefix = node.type == "prefix_unary_expression"
    token, operand = (node.children[0], node.children[-1]) if is_prefix else (node.children[-1], node.children[0])
    value = _written(b, operand) if token.type in ("++", "--") else b.lower(operand)
    if token.type in ("&", "^"):
        return ANYTHING
    if token.type == "*" or (token.type == "!" and not is_prefix):
        return value
    value = b.once(value)
    return operate(b, node, token, token.type, value, value)


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    chain = []
    while node.type == "binary_expression":
        chain.append(node)
        node = node.children[0]
    value = b.lower(node)
    for link in reversed(chain):
        token, right = field(link, "operator"), b.lower(link.children[-1])
        if token.type == "??":
            value = union([value, right])
        elif token.type in ("&&", "||") or right is NOTHING:
            value = BOOLEAN
        else:
            value, right = b.once(value), b.once(right)
            value = operate(b, link, token, token.type, _built_in(b, token.type, value, right), value, right)
    return value


def _built_in(b: Lowering, operator: str, left: Expr, right: Expr) -> Expr:
    """The result of a binary operator that no class declares."""
    if operator in _COMPARISONS:
        return BOOLEAN
    if operator == "+" and (is_literal(left, "String") or is_literal(right, "String")):
        return Literal("String", None)
    if operator in ("&", "|", "^", "<<", ">>") or (type(left) is Literal and left == right):
        return left  # which keeps the type of an enum, and a constant a constant
    return b.slot(method_result(Standard("operators"), "combine", left, right))


@on("parenthesized_expression", "checked_expression", "ref_expression", "expression_element")
def _wrapped(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-2 if node.children[-1].type == ")" else -1])


@on("conditional_expression")
def _ternary(b: Lowering, node: Node) -> Expr:
    return union(b.lower_all(field(node, name) for name in ("condition", "consequence", "alternative"))[1:])


@on("throw_expression")
def _throw(b: Lowering, node: Node) -> Expr:
    b.lower(node.children[-1])
    return NOTHING


@on("await_expression")
def _await(b: Lowering, node: Node) -> Expr:
    awaited = b.once(b.lower(node.children[-1]))
    call_by_pattern(b, node, node.children[0], awaited, "GetAwaiter")
    return Await(awaited)


@on("cast_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    wanted = type_of(b, field(node, "type"))
    lower_as(b, node.children[-1], wanted)
    return wanted


@on("as_expression", "is_expression")
def _as(b: Lowering, node: Node) -> Expr:
    b.lower(node.children[0])
    wanted = type_of(b, node.children[-1])
    return wanted if node.type == "as_expression" else BOOLEAN


@on("typeof_expression", "sizeof_expression", "default_expression")
def _of_type(b: Lowering, node: Node) -> Expr:
    named = type_of(b, node.child_by_field_name("type"))
    return {"typeof_expression": standard("Type", named), "sizeof_expression": standard("Int32")}.get(node.type, named)


@on("array_creation_expression", "stackalloc_expression")
def _new_array(b: Lowering, node: Node) -> Expr:
    made = type_of(b, field(node, "type"))
    for each in children(child(node, "initializer_expression")):
        lower_as(b, each, Element(made))
    return made


@on("implicit_array_creation_expression")
def _implicit_array(b: Lowering, node: Node) -> Expr:
    return array_of(union(b.lower_all(node.children[-1].named_children)))


@on("tuple_expression")
def _tuple(b: Lowering, node: Node) -> Expr:
    return Tuple(b.lower_all(node.named_children))


@on("anonymous_object_creation_expression")
def _anonymous_object(b: Lowering, node: Node) -> Expr:
    made, name = b.define(Kind.CLASS, "<type>"), None
    for each in children(node):
        if each.next_sibling is not None and each.next_sibling.type == "=":
            name = b.spelling(each)
            continue
        member = b.define(Kind.FIELD, name or b.text(each).rpartition(".")[2][:80], parent=made)
        member.value, name = b.lower(each), None
        b.add_member(made, member)
    return instance_of(made)


@on("query_expression")
def _query(b: Lowering, node: Node) -> Expr:
    b.open_block()
    selected = ANYTHING
    for clause in children(node):
        selected = b.lower(clause) if clause.type != "identifier" else ANYTHING
        if clause.type == "identifier":  # `into name`
            b.declare(b.spelling(clause), ANYTHING, fixed=True)
    b.close_block()
    return ANYTHING if selected is ANYTHING else standard("System.Collections.Generic.IEnumerable`1", selected)


@on("from_clause", "join_clause", "let_clause", "join_into_clause")
def _range_variable(b: Lowering, node: Node) -> None:
    name, written = field(node, "name"), node.child_by_field_name("type")
    operands = [each for each in children(node) if each not in (name, written)]
    value = b.lower(operands[0]) if operands else ANYTHING
    held = type_of(b, written) if written else value if node.type == "let_clause" else Element(value)
    b.declare(b.spelling(name), held, fixed=True)
    b.lower_all(operands[1:])


@on("select_clause")
def _select(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1])


@on("string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression")
def _string(b: Lowering, node: Node) -> Expr:
    return b.template(node, node.named_children, "String")


@on("integer_literal", "real_literal")
def _number(b: Lowering, node: Node) -> Expr:
    text, is_real = b.text(node).lower(), node.type == "real_literal"
    suffix = text[len(text.rstrip("fm" if is_real else "ul")) :]
    return Literal(_SUFFIXES.get(suffix, "Double" if is_real else "Int32"), None)


@on("character_literal")
def _character(b: Lowering, node: Node) -> Expr:
    return Literal("Char", None)


@on("boolean_literal")
def _boolean(b: Lowering, node: Node) -> Expr:
    return BOOLEAN


@on("null_literal")
def _null(b: Lowering, node: Node) -> Expr:
    return NOTHING
