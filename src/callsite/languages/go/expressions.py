"""Go's expressions: names, selectors, calls, operators and composite literals."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    MAX_JOINED,
    NOTHING,
    Expr,
    First,
    IfDefined,
    Index,
    Item,
    Literal,
    Member,
    Name,
    New,
    Spread,
    Standard,
    Typed,
    Written,
    joined,
    method_result,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.go.lowering import Lowering, on, visibility
from callsite.languages.go.types import name_token, type_of
from callsite.languages.syntax import field, operands

BOOL = standard("bool")
_NUMBER: Expr = Literal("int", None)
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_COMMA_OK = frozenset({"index_expression", "type_assertion_expression", "unary_expression"})
_NAMES = frozenset({"identifier", "type_identifier"})
_SELECTORS = frozenset({"selector_expression", "qualified_type"})


def values_for(b: Lowering, node: Node, count: int) -> list[Expr]:
    """The values that the right side of an assignment gives to `count` targets."""
    parts = operands(node) if node.type == "expression_list" else [node]
    values = [b.lower(part) for part in parts]
    if len(values) != 1 or count == 1:
        return values + [ANYTHING] * (count - len(values))
    while parts[0].type == "parenthesized_expression":
        parts = operands(parts[0])
    if parts[0].type in _COMMA_OK:
        return [values[0]] + [BOOL] * (count - 1)
    results = b.slot(values[0])
    return [Item(results, position) for position in range(count)]


def range_over(value: Expr) -> Expr:
    """The pair that a `range` clause gives."""
    return method_result(value, "_range")


@on("identifier")
def _name(b: Lowering, node: Node) -> Expr:
    return b.read(node)


@on("selector_expression")
def selector(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    children = node.children
    return b.read_member(node, _owner(b, children[0]), children[-1], use)


def _owner(b: Lowering, node: Node) -> Expr:
    if node.child_count:
        return b.lower(node)
    return b.package_or_variable(node) or b.read(node)


@on("int_literal", "float_literal", "imaginary_literal", "rune_literal", "iota")
def _number(b: Lowering, node: Node) -> Expr:
    return _NUMBER


@on("true", "false")
def _truth(b: Lowering, node: Node) -> Expr:
    return BOOL


@on("nil")
def _nil(b: Lowering, node: Node) -> Expr:
    return NOTHING


@on("interpreted_string_literal", "raw_string_literal")
def _string(b: Lowering, node: Node) -> Expr:
    return b.string(node, b.text(node)[1:-1], "string")


@on("parenthesized_expression", "literal_element")
def _parenthesized(b: Lowering, node: Node) -> Expr:
    return b.lower(operands(node)[0])


@on("unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    children = node.children
    value = b.lower(children[-1])
    if children[0].type == "&":
        b.take_address(children[-1], value)
    return Item(range_over(value), 0) if children[0].type == "<-" else value


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    # Generated code joins thousands of strings, and a walk that recursed to the left would overflow.
    chain = [node]
    while (left := chain[-1].children[0]).type == "binary_expression":
        chain.append(left)
    value = b.lower(left)
    for link in reversed(chain):
        operator, right = field(link, "operator").type, b.lower(link.children[-1])
        before = value
        if operator in _COMPARISONS:
            value = BOOL
        elif operator not in ("<<", ">>") and type(right) is not Literal:
            # Either side may be an untyped constant, which takes the type of the other.
            value = right if type(value) is Literal else b.slot(union([value, right]))
        if operator == "+" and len(chain) < MAX_JOINED:
            value = joined(value, (before, right))
    return value


@on("index_expression")
def _index(b: Lowering, node: Node) -> Expr:
    owner = b.lower(node.children[0])
    b.lower(node.child_by_field_name("index"))
    return Index(owner, ANYTHING)


@on("slice_expression")
def _slice(b: Lowering, node: Node) -> Expr:
    owner, *_ = [b.lower(part) for part in operands(node)]
    return owner


@on("type_assertion_expression")
def _assertion(b: Lowering, node: Node) -> Expr:
    b.lower(node.children[0])
    return type_of(b, field(node, "type"))


@on("variadic_argument")
def _spread(b: Lowering, node: Node) -> Expr:
    return Spread(b.lower(node.children[0]))


@on("call_expression")
def _call(b: Lowering, node: Node) -> Expr:
    children = node.children
    function, arguments = children[0], operands(children[-1])
    name = "" if function.child_count else b.text(function)
    if name in ("new", "make") and arguments and _is_allocation(b, name, arguments[0]):
        return _allocation(b, node, name, arguments)
    written = node.child_by_field_name("type_arguments") if len(children) > 2 else None
    return _apply(b, node, function, operands(written) if written is not None else [], arguments)


@on("type_conversion_expression")
def _conversion(b: Lowering, node: Node) -> Expr:
    written, operand = node.children[0], field(node, "operand")
    if written.type == "generic_type":  # which is how the parser reads `F[T](x)` and `handlers[i](x)` too
        return _apply(b, node, written, [], [operand])
    converted = type_of(b, written)
    b.lower(operand)
    return converted


@on("type_instantiation_expression")
def _instantiation(b: Lowering, node: Node) -> Expr:
    generic, *arguments = operands(node)
    for argument in arguments:
        type_of(b, argument)
    return _as_value(b, generic)


def _apply(b: Lowering, node: Node, function: Node, type_arguments: list[Node], arguments: list[Node]) -> Expr:
    while function.type == "parenthesized_expression":
        function = operands(function)[0]
    kind = function.type
    if kind in ("generic_type", "index_expression"):
        inner = function.children[0]
        keys = operands(function.children[-1]) if kind == "generic_type" else [field(function, "index")]
        if _is_package_level(b, inner) and all(_may_be_type(b, key) for key in keys):
            return _apply(b, node, inner, keys, arguments)
        callee: Expr = Index(_as_value(b, inner), ANYTHING)
        for key in keys:
            _as_value(b, key)
        token = None
    elif kind in _NAMES:
        token, name = function, b.text(function)
        callee = b.name(name)
        if (variable := b.scope.find(name)) is not None:
            b.called.add(variable)
    elif kind in _SELECTORS:
        token = function.children[-1]
        callee = b.member(_owner(b, function.children[0]), b.text(token))
    else:
        token, callee = None, b.lower(function)
    lower = _as_value if kind in _NAMES and b.text(function) == "new" else Lowering.lower
    values = tuple([lower(b, argument) for argument in arguments])
    result = b.call(node, token, callee, values, (), tuple(type_of(b, written) for written in type_arguments))
    if kind in _NAMES and values and b.text(function) in ("append", "min", "max") and not b.is_local(b.text(function)):
        return b.slot(IfDefined(callee, result, values[0]))  # nested calls would double in size at each level
    return result


def _as_value(b: Lowering, node: Node) -> Expr:
    """Lower an expression that the parser may have taken for a type."""
    kind = node.type
    if kind in ("type_elem", "pointer_type", "parenthesized_type"):
        return _as_value(b, operands(node)[0])
    if kind == "generic_type":
        owner, *_ = [_as_value(b, part) for part in (node.children[0], *operands(node.children[-1]))]
        return Index(owner, ANYTHING)
    if kind in _NAMES:
        return b.read(node)
    return selector(b, node) if kind in _SELECTORS else b.lower(node)


def _is_package_level(b: Lowering, node: Node) -> bool:
    if node.type in _SELECTORS:
        return b.package_named(node.children[0]) is not None
    return node.type in _NAMES and not b.is_local(b.text(node))


def _may_be_type(b: Lowering, node: Node) -> bool:
    kind = node.type
    if kind in ("type_elem", "unary_expression"):
        return _may_be_type(b, node.children[-1])
    if kind in _NAMES and b.is_local(b.text(node)):
        variable = b.scope.find(b.text(node))
        return variable is not None and variable.fixed is None  # only types are declared without being fixed
    return _is_package_level(b, node) if kind in _NAMES or kind in _SELECTORS else kind.endswith("_type")


def _is_allocation(b: Lowering, name: str, first_argument: Node) -> bool:
    """Whether `new` or `make` may be the built-in that takes a type. Another file of the package may still hide it."""
    if b.is_local(name) or name in b.function_names:
        return False
    return name == "make" or not _is_value(b, first_argument)


def _is_value(b: Lowering, node: Node) -> bool:
    """Whether what `new` is given is sure to be no type. Another file's variable looks like one."""
    kind = node.type
    if kind in _NAMES and (variable := b.scope.find(b.text(node))) is not None:
        return variable.fixed is not None  # only types are declared without being fixed
    if kind in _NAMES:
        return b.text(node) in b.value_names or b.text(node) in ("true", "false")
    if kind in _SELECTORS:
        return node.children[0].child_count > 0 or _is_value(b, node.children[0])
    if kind in ("pointer_type", "parenthesized_type", "parenthesized_expression", "unary_expression"):
        return node.children[0].type not in ("*", "(") or _is_value(b, operands(node)[-1])
    if kind in ("generic_type", "index_expression", "type_instantiation_expression"):
        return _is_value(b, node.children[0])
    return not kind.endswith("_type")


def _allocation(b: Lowering, node: Node, name: str, arguments: list[Node]) -> Expr:
    token = name_token(arguments[0])
    made = type_of(b, arguments[0], None if token else Use.TYPE)
    sizes = tuple([b.lower(argument) for argument in arguments[1:]])
    callee = b.name(name)
    result = b.call(node, node.children[0], callee, (made, *sizes))
    if token is not None and type(made) is Typed:
        b.site(Use.CALL, New(made.name, (), (), made.arguments), token, node)
    return IfDefined(callee, result, made)


@on("composite_literal")
def _composite(b: Lowering, node: Node) -> Expr:
    written, body = node.children[0], node.children[-1]
    token = name_token(written)
    made = type_of(b, written, None if token else Use.TYPE)
    values, keys = _elements(b, body, made)
    b.mark_concrete(made)
    if token is None or type(made) is not Typed:
        return made
    # Frameworks are configured with their packages' structs, so entry points need to know what those are given.
    is_kept = bool(keys) and type(made.name) is Member
    construction = New(made.name, values if is_kept else (ANYTHING,) * len(values), keys, made.arguments)
    b.site(Use.CALL, construction, token, node)
    return Written(made, construction) if is_kept else made


def _elements(b: Lowering, body: Node, made: Expr) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    """Lower the inside of a literal of type `made`. Returns its elements, and the fields that they name."""
    if b.is_library:
        return (), ()
    held = made.arguments if type(made) is Typed and type(made.name) is Standard else ()
    is_container = bool(held)
    item = held[-1] if is_container else Index(made, ANYTHING)
    elements = operands(body)
    keys = [operands(each.children[0])[0] for each in elements if each.type == "keyed_element"]
    fields = tuple([b.text(key) for key in keys if key.type == "identifier"])
    is_foreign = type(made) is Typed and type(made.name) is Member
    if is_container or len(fields) < len(keys) or (is_foreign and not all(map(visibility, fields))):
        fields = ()
        for key in keys:
            _element(b, key, held[0] if is_container else Item(range_over(made), 0))
    for key, name in zip(keys, fields, strict=False):
        # Only the type's declaration tells a struct's field from a map's key.
        as_key = BOOL if b.is_local(name) else Name(name, 0)  # a local is no symbol, and so no target
        b.site(Use.WRITE, First((Member(made, name), as_key)), key, key)
    values = []
    for element in elements:
        element = element.children[-1] if element.type == "keyed_element" else element
        values.append(_element(b, operands(element)[0] if element.type == "literal_element" else element, item))
    return tuple(values), fields


def _element(b: Lowering, node: Node, wanted: Expr) -> Expr:
    if node.type != "literal_value":
        return b.lower(node)
    _elements(b, node, wanted)
    return wanted
