"""Java's expressions."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind, Parameter, Passing
from callsite.facts.expressions import (
    ANYTHING,
    MAX_JOINED,
    NOTHING,
    Defined,
    Element,
    Expr,
    Literal,
    Local,
    Member,
    Name,
    Standard,
    Typed,
    Want,
    Wanted,
    Written,
    class_name_in,
    is_literal,
    joined,
    method_result,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.class_based import CONSTRUCTOR, child, children
from callsite.languages.java import patterns
from callsite.languages.java.definitions import anonymous_class, component_key, parameters
from callsite.languages.java.lowering import Lowering, on
from callsite.languages.java.types import BOOLEAN, STRING, array_of, class_named, last_token, type_arguments, type_of
from callsite.languages.syntax import field

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_NUMBERS = frozenset({"byte", "short", "char", "int", "long", "float", "double"})
_INT: Expr = Literal("int", None)
_OPERATORS: Expr = Standard("operators")


@on("identifier")
def _name(b: Lowering, node: Node) -> Expr:
    return b.read(node)


@on("this")
def _this(b: Lowering, node: Node) -> Expr:
    return b.this()


@on("super")
def _super(b: Lowering, node: Node) -> Expr:
    return b.base()


def _receiver(b: Lowering, node: Node, written: Node) -> Expr:
    """What stands before the last dot, which may be `Outer.super` or `Interface.super`."""
    owner = b.lower(written)
    if type(owner) is Name and node.type == "method_invocation":
        b.named_receivers.add(owner.name)
    if node.child_count > 4 and node.children[2].type == "super":
        name = b.text(last_token(written))
        return b.base(name) if b.enclosing_class(name) is not None else Typed(owner, ())
    return owner


@on("field_access")
def _field(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    written, name = node.children[0], node.children[-1]
    owner = _receiver(b, node, written)
    if name.type == "this":
        return b.this(b.text(last_token(written)))
    return b.read_member(node, owner, name, use)


@on("method_invocation")
def _call(b: Lowering, node: Node) -> Expr:
    parts = node.children
    name, written = field(node, "name"), node.child_by_field_name("object")
    if written is None and b.text(name) in ("super", "this"):  # see `parsing`
        callee: Expr = Member(b.this() if b.text(name) == "this" else b.base(), CONSTRUCTOR)
    elif written is None:  # no local hides a method
        callee = Name(b.text(name), b.scope.container)
    else:
        callee = b.member(_receiver(b, node, written), b.text(name))
    given = type_arguments(b, node) if len(parts) > 4 else ()
    return b.call(node, name, callee, b.lower_all(parts[-1].named_children), (), given)


@on("explicit_constructor_invocation")
def _constructor_call(b: Lowering, node: Node) -> None:
    token = field(node, "constructor")
    b.lower(node.child_by_field_name("object"))
    arguments = b.lower_all(field(node, "arguments").named_children)
    b.call(node, token, Member(b.lower(token), CONSTRUCTOR), arguments, (), type_arguments(b, node))


@on("object_creation_expression")
def _new(b: Lowering, node: Node) -> Expr:
    written, first = field(node, "type"), node.children[0]
    token = last_token(written)
    cls = b.member(b.lower(first), b.text(token)) if first.is_named else class_named(b, written, None)
    given = type_arguments(b, written)
    made = b.call(node, token, cls, b.lower_all(field(node, "arguments").named_children), (), given, new=True)
    body = node.children[-1]
    if body.type != "class_body":
        return made
    return anonymous_class(b, node, body, Typed(cls, given), token, b.text(token))


@on("lambda_expression")
def _lambda(b: Lowering, node: Node) -> Expr:
    written, body = node.children[0], node.children[-1]
    function = b.anonymous(Kind.FUNCTION, node, body)
    b.enter(function)
    if written.type == "formal_parameters":
        parameters(b, written)
    else:
        for token in children(written) or [written]:
            parameter = Parameter(b.text(token), Passing.POSITION, None, None)
            b.declare(parameter.name, b.add_parameter(parameter, token.start_byte), fixed=True)
    value = b.lower(body)
    if body.type != "block":
        b.give_back(value)
    b.leave()
    return Defined(function.index)


@on("method_reference")
def _method_reference(b: Lowering, node: Node) -> Expr:
    written, name = node.children[0], node.children[-1]
    if b.text(written).endswith(".super"):
        qualifier = written.children[0]
        outer, named = b.text(last_token(qualifier)), b.lower(qualifier)
        owner = b.base(outer) if b.enclosing_class(outer) is not None else Typed(class_name_in(named), ())
        return b.method_reference(node, name, b.member(owner, b.text(name)))
    owner = b.lower(written)
    if type(owner) is Typed and written.type in ("generic_type", "scoped_type_identifier", "type_identifier"):
        owner = owner.name
    if name.type == "new" and written.type == "array_type":
        return ANYTHING
    if name.type == "new":
        b.tentative_site(Use.READ, Wanted(b.member(owner, CONSTRUCTOR), Want.CALLEE), name, node)
        return owner
    return b.method_reference(node, name, b.member(owner, b.text(name)))


@on("assignment_expression")
def _assignment(b: Lowering, node: Node) -> Expr:
    target = _written(b, node.children[0])
    b.expect(b.lower(node.children[-1]), target)
    return target


@on("update_expression")
def _update(b: Lowering, node: Node) -> Expr:
    return _written(b, children(node)[0])


def _written(b: Lowering, node: Node) -> Expr:
    if node.type == "identifier":
        return b.read(node, Use.WRITE)
    return _field(b, node, Use.WRITE) if node.type == "field_access" else b.lower(node)


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    if patterns.is_logical(node) and patterns.has_pattern(b, node):
        patterns.condition(b, node)
        return BOOLEAN
    chain = []
    while node.type == "binary_expression":  # generated code joins thousands of strings
        chain.append(node)
        node = node.children[0]
    value = b.lower(node)
    for link in reversed(chain):
        operator, right = field(link, "operator").type, b.lower(link.children[-1])
        if operator in _COMPARISONS:
            value = BOOLEAN
        elif operator == "+" and (_is_string(value) or _is_string(right)):
            value = _concatenated(value, right) if len(chain) < MAX_JOINED else STRING
        elif value != _INT or right != _INT:
            value = b.slot(method_result(_OPERATORS, "combine", value, _INT if operator in _SHIFTS else right))
    return value


def _concatenated(left: Expr, right: Expr) -> Expr:
    """Two strings that are written out are one, as a long text in an annotation often is."""
    if is_literal(left, "String") and is_literal(right, "String") and left.text and right.text:
        return Literal("String", left.text + right.text)
    return joined(STRING, (left, right))


def _is_string(value: Expr) -> bool:
    return value is STRING or type(value) is Written or (type(value) is Literal and value.class_name == "String")


@on("unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    value = b.lower(node.children[-1])
    if node.children[0].type == "!":
        return BOOLEAN
    if is_literal(value, "char"):
        return _INT
    return value if type(value) is Literal else method_result(_OPERATORS, "combine", value, _INT)


@on("parenthesized_expression")
def _parenthesized(b: Lowering, node: Node) -> Expr:
    return b.lower(children(node)[0])


@on("ternary_expression")
def _ternary(b: Lowering, node: Node) -> Expr:
    matched = patterns.condition(b, field(node, "condition"))
    first = patterns.lower_with(b, matched.if_true, field(node, "consequence"))
    second = patterns.lower_with(b, matched.if_false, field(node, "alternative"))
    return _promoted(b, first, second) or union([first, second])


def _promoted(b: Lowering, first: Expr, second: Expr) -> Expr | None:
    """The one type of a conditional whose branches are numbers of two types, if this file tells it."""
    names = {_number_type(b, first), _number_type(b, second)}
    if None in names or len(names) == 1:
        return None
    for wide in ("double", "float", "long"):
        if wide in names:
            return standard(wide)
    if "int" in names:
        return None  # a constant takes the narrower type if it is in range
    return standard("int" if "char" in names else "short")


def _number_type(b: Lowering, value: Expr) -> str | None:
    if type(value) is Local:
        value = b.slots[value.slot]
    if type(value) is Typed and type(value.name) is Standard:
        return value.name.name if value.name.name in _NUMBERS else None
    return value.class_name if type(value) is Literal and value.class_name in _NUMBERS else None


@on("cast_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    wanted = b.lower_all(node.children_by_field_name("type"))
    b.expect(b.lower(node.children[-1]), wanted[0])
    return union(wanted)


@on("instanceof_expression")
def _instanceof(b: Lowering, node: Node) -> Expr:
    patterns.instance_test(b, node)
    return BOOLEAN


@on("type_pattern")
def _type_pattern(b: Lowering, node: Node, matched: Expr = ANYTHING) -> None:
    *written, name = children(node)
    declared = b.lower(written[-1]) if written and b.text(written[-1]) != "var" else matched
    b.declare(b.text(name), declared, fixed=True)


@on("record_pattern")
def _record_pattern(b: Lowering, node: Node) -> None:
    written = node.children[0]
    record = Typed(_record_named(b, written), ()) if written.type == "identifier" else type_of(b, written)
    for position, each in enumerate(children(child(node, "record_pattern_body"))):
        if each.type == "record_pattern_component":
            _type_pattern(b, each, Member(record, component_key(position)))
        else:
            b.lower(each)


def _record_named(b: Lowering, token: Node) -> Expr:
    """The class of a record pattern. `parsing` makes one token of a qualified name."""
    first, *rest = b.text(token).split(".")
    if not rest:
        return class_named(b, token)
    named, start = b.type_name(first), token.start_byte
    for position, name in enumerate((first, *rest)):
        named = Member(named, name) if position else named
        if not name.islower():
            b.site_at(Use.TYPE, named, name, start)
        start += len(name.encode()) + 1
    return named


@on("array_access")
def _element(b: Lowering, node: Node) -> Expr:
    return Element(b.lower_all(node.named_children)[0])


@on("array_creation_expression")
def _new_array(b: Lowering, node: Node) -> Expr:
    made = b.lower(field(node, "type"))
    for dimensions in node.children_by_field_name("dimensions"):
        b.lower(dimensions)
        made = array_of(made, dimensions if dimensions.type == "dimensions" else None)
    b.lower(node.child_by_field_name("value"))
    return made


@on("class_literal")
def _class_literal(b: Lowering, node: Node) -> Expr:
    return standard("Class", b.lower(node.children[0]))


@on("string_literal")
def _string(b: Lowering, node: Node) -> Expr:
    return b.template(node, node.named_children, "String")


@on("decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal")
def _integer(b: Lowering, node: Node) -> Expr:
    return Literal("long", None) if b.source[node.end_byte - 1] in b"lL" else _INT


@on("decimal_floating_point_literal", "hex_floating_point_literal")
def _real(b: Lowering, node: Node) -> Expr:
    return Literal("float" if b.source[node.end_byte - 1] in b"fF" else "double", None)


@on("character_literal")
def _character(b: Lowering, node: Node) -> Expr:
    return Literal("char", None)


@on("true", "false")
def _boolean(b: Lowering, node: Node) -> Expr:
    return BOOLEAN


@on("null_literal")
def _null(b: Lowering, node: Node) -> Expr:
    return NOTHING
