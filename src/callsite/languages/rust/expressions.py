"""Rust's expressions, but for those that steer control."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    Await,
    Call,
    ClassOf,
    Element,
    Expr,
    IfDefined,
    Index,
    Literal,
    Member,
    New,
    Operator,
    Spread,
    Tuple,
    Typed,
    method_result,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.declared_types import or_another
from callsite.languages.rust.lowering import Lowering, on
from callsite.languages.rust.operators import ARITHMETIC_METHODS, unnamed_calls
from callsite.languages.rust.types import SCOPED, called_path, last_token, path, type_arguments, type_of
from callsite.languages.syntax import field, operands

BOOL = standard("bool")
UNIT: Expr = Tuple(())
_LITERALS = {"char_literal": "char", "boolean_literal": "bool", "float_literal": "f64"}
_FILLERS = frozenset({"push", "push_back", "push_front", "insert"})


@on("identifier", "scoped_identifier", "self")
def _name(b: Lowering, node: Node) -> Expr:
    return path(b, node, Use.READ)


@on("generic_function")
def _instantiated(b: Lowering, node: Node) -> Expr:
    type_arguments(b, node.children[-1])
    return b.lower(node.children[0])


@on("lifetime", "label", "attribute_item", "inner_attribute_item", "line_comment", "block_comment")
def _nothing(b: Lowering, node: Node) -> None:
    """Skip a node that names no symbol."""


@on(*_LITERALS)
def _literal(b: Lowering, node: Node) -> Expr:
    return standard("u8" if b.source[node.start_byte] == ord("b") else _LITERALS[node.type])


@on("integer_literal")
def _integer(b: Lowering, node: Node) -> Expr:
    text = b.text(node)
    suffix = max(text.rfind("u"), text.rfind("i", 0, len(text) - 3 if text.endswith("size") else None))
    return standard(text[suffix:]) if suffix > 0 else Literal("i32", None)


@on("string_literal", "raw_string_literal")
def _string(b: Lowering, node: Node) -> Expr:
    opening, _, rest = b.text(node).partition('"')
    value = b.string(node, rest.rpartition('"')[0], "str")
    return standard("slice", standard("u8")) if "b" in opening else value


@on("unit_expression")
def _unit(b: Lowering, node: Node) -> Expr:
    return UNIT


@on("reference_expression")
def _same_type(b: Lowering, node: Node) -> Expr:
    return b.lower(node.children[-1])


@on("unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    sign, value = node.children[0], _operand(b, node.children[-1])
    unnamed_calls(b, sign, node, value)
    if sign.type == "*":
        return _dereferenced(b.slot(value))
    if type(value) is Literal:
        return value
    value = b.slot(value)
    return union([value, Operator(value, "neg" if sign.type == "-" else "not", 0)])  # an `impl` chooses its `Output`


def _dereferenced(value: Expr) -> Expr:
    """A reference is lowered as what it refers to, so `*` may give either that or the target of its `Deref`."""
    return union([value, Operator(value, "deref", 0)])


def _operand(b: Lowering, node: Node) -> Expr:
    """Lower an operand. Its value is used by the operator's call and by its result, so a long one goes in a slot."""
    value = b.lower(node)
    return b.slot(value) if type(value) is Call else value


@on("parenthesized_expression")
def _parenthesized(b: Lowering, node: Node) -> Expr:
    return b.lower(operands(node)[0])


@on("try_expression")
def _try(b: Lowering, node: Node) -> Expr:
    return method_result(b.lower(node.children[0]), "unwrap")


@on("await_expression")
def _await(b: Lowering, node: Node) -> Expr:
    return Await(b.lower(node.children[0]))


@on("type_cast_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    value, written = b.lower(node.children[0]), node.children[-1]
    return value if b.text(last_token(written)) == "_" else type_of(b, written)


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    left, right, sign = _operand(b, node.children[0]), _operand(b, node.children[-1]), field(node, "operator")
    unnamed_calls(b, sign, node, left, right)
    method = ARITHMETIC_METHODS.get(sign.type)
    if method is None:
        return BOOL
    return right if type(left) is Literal else method_result(left, method, right)


@on("range_expression")
def _range(b: Lowering, node: Node) -> Expr:
    ends = [b.lower(end) for end in operands(node)] or [ANYTHING]
    return standard("Range", ends[-1] if type(ends[0]) is Literal else ends[0])


@on("index_expression")
def _index(b: Lowering, node: Node) -> Expr:
    owner, key = operands(node)[:2]
    value, position = b.lower(owner), b.lower(key)
    return value if key.type == "range_expression" else Index(value, position)


def arguments_of(b: Lowering, node: Node) -> tuple[Expr, ...]:
    parts = operands(node)
    given = tuple([b.lower(part) for part in parts if part.type != "attribute_item"])
    if len(given) < len(parts) and any(b.text(part).startswith("#[cfg") for part in parts):
        return (*given, Spread(ANYTHING))  # how many there are depends on the build
    return given


@on("tuple_expression")
def _tuple(b: Lowering, node: Node) -> Expr:
    return Tuple(arguments_of(b, node))


@on("array_expression")
def _array(b: Lowering, node: Node) -> Expr:
    return standard("slice", item_of(arguments_of(b, node)))


def item_of(items: tuple[Expr, ...]) -> Expr:
    """Returns an item of a sequence. All have the type of the first, but functions are told apart beyond that."""
    if len(items) < 2:
        return items[0] if items else ANYTHING
    return or_another(items[0])


@on("field_expression")
def _field(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    children = node.children
    owner, token = b.lower(children[0]), children[-1]
    value = b.member(owner, b.identifier(token))
    if token.type != "integer_literal":
        b.site(use, value, token, node)
    return value


@on("assignment_expression", "compound_assignment_expr")
def _assignment(b: Lowering, node: Node) -> Expr:
    target, value = node.children[0], b.lower(node.children[-1])
    if target.type == "field_expression":
        changed = _field(b, target, Use.WRITE)
    elif target.type != "identifier":
        changed = b.lower(target)
    else:
        changed, variable = path(b, target, Use.WRITE), b.scope.find(b.identifier(target))
        if variable is not None and variable in b.incomplete and variable.fixed and b.text(node.children[-1]) != "None":
            b.incomplete.remove(variable)
            b.slots[variable.fixed.slot] = value
    if (sign := node.child_by_field_name("operator")) is not None:
        unnamed_calls(b, sign, node, changed, value)
    return UNIT


@on("call_expression")
def _call(b: Lowering, node: Node) -> Expr:
    function, written = node.children[0], None
    if function.type == "generic_function":
        function, written = function.children[0], function.children[-1]
    kind = function.type
    token: Node | None = None
    callee: Expr
    if kind == "field_expression":
        token = function.children[-1]
        callee = b.member(b.lower(function.children[0]), b.identifier(token))
    elif kind == "identifier" or kind in SCOPED:
        token, callee = last_token(function), called_path(b, function)
    else:
        callee = b.lower(function)
    given: tuple[Expr, ...] = ()
    if written is not None:
        b.elided = elided_by(callee)
        given, b.elided = type_arguments(b, written), ANYTHING
    arguments = arguments_of(b, node.children[-1])
    called = callee.name if type(callee) is Member else None
    if kind == "field_expression" and b.incomplete and called in _FILLERS and arguments:
        _fill(b, function.children[0], arguments)
    value = b.call(node, token, callee, arguments, (), given)
    if called == "clone" and kind in SCOPED and len(arguments) == 1:  # `Arc::clone(&shared)`
        return b.slot(IfDefined(callee, value, arguments[0]))
    return value


def elided_by(callee: Expr) -> Expr:
    """What `_` means in `Vec<_>`, as the result of calling this."""
    return Element(callee.owner) if type(callee) is Member and callee.name == "collect" else ANYTHING


def _fill(b: Lowering, receiver: Node, arguments: tuple[Expr, ...]) -> None:
    variable = b.scope.find(b.text(receiver)) if receiver.type == "identifier" else None
    if variable is not None and variable.fixed and variable in b.incomplete:
        b.incomplete.remove(variable)
        b.slots[variable.fixed.slot] = method_result(
            b.slots[variable.fixed.slot], "_holding", arguments[0], arguments[-1]
        )


@on("struct_expression")
def _struct(b: Lowering, node: Node) -> Expr:
    written = node.children[0]
    made = type_of(b, written, None)
    names, values = [], []
    for part in operands(node.children[-1]):
        if part.type not in ("field_initializer", "shorthand_field_initializer"):
            b.lower(part)
            continue
        token = part.child_by_field_name("field") or part.children[-1]
        names.append(b.identifier(token))
        values.append(b.lower(part.children[-1]))
        b.site(Use.WRITE, Member(made, names[-1]), token, token)
    constructed, given = (made.name, made.arguments) if type(made) is Typed else (ClassOf(made), ())
    value = New(constructed, tuple(values), tuple(names), given)
    b.site(Use.CALL, value, last_token(written), node)
    return made if given or b.text(written) == "Self" else value
