"""Expressions. The result of an operator has the type of the member that it calls."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    ANYTHING,
    NOTHING,
    Call,
    Defined,
    Expr,
    First,
    Literal,
    Member,
    Name,
    Operator,
    Spread,
    Typed,
    Want,
    Wanted,
    standard,
    union,
)
from callsite.facts.files import Use
from callsite.languages.c.lowering import Lowering, on, or_another_target
from callsite.languages.c.operators import comparison_result, conversion, operator_call, or_free_result, unnamed_call
from callsite.languages.c.types import NAMES, named_by, path_of, qualifier, spelling, type_arguments, type_of
from callsite.languages.declared_types import or_another
from callsite.languages.own_names import expose_own_name
from callsite.languages.syntax import field, operands

BOOL = standard("bool")
_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||", "and", "or"})
_INT = Literal("int", None)
_SHIFTS = frozenset({"<<", ">>"})
_MAX_TYPED_CHAIN = 6
"""In a longer chain, an operator that is repeated is taken to keep its type."""
_CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_OWN_NAME = frozenset({"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"})
_FACTORIES = frozenset({"make_unique", "make_shared"})
_HOLDERS = frozenset({"make_pair", "make_tuple", "make_optional", "pair", "tuple", "optional"})
"""What takes its types from its arguments. A function that it is given may later be replaced by any of that type."""


def operated(b: Lowering, operand: Expr, name: str, count: int = 0, right: Expr | None = None) -> Expr:
    """The result of an operator that a class may define, with `count` further operands."""
    return Operator(b.slot(operand) if type(operand) is Call else operand, name, count, right) if b.is_cpp else operand


@on("identifier")
def _name(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    name = b.text(node)
    if "#" in name:
        return ANYTHING
    if name in _OWN_NAME:
        expose_own_name(b, node)
    value = b.value_named(name)
    if b.deduced:  # even a read may bind a reference to it
        b.mark_written(node)
    if b.may_be_site:
        b.site(use, value, node, node)
    return value


@on("qualified_identifier", "template_function")
def _qualified(b: Lowering, node: Node) -> Expr:
    path = path_of(node)
    if path.token.type == "type_identifier":
        return type_of(b, node)
    value = named_by(b, path)
    if b.may_be_site:
        b.site(Use.READ, value, path.token, node)
    type_arguments(b, path.arguments)
    return value


@on("field_identifier")
def _stray_field(b: Lowering, node: Node) -> None:
    b.read_member(node, ANYTHING, node)


@on("this")
def _this(b: Lowering, node: Node) -> Expr:
    return b.pointer(b.receiver)


@on("number_literal")
def _number(b: Lowering, node: Node) -> Expr:
    text = b.text(node).lower()
    if text.isdecimal():
        return Literal("int", None)
    if not text.startswith("0x") and ("." in text or "e" in text):
        return Literal("float" if text.endswith("f") else "double", None)
    return ANYTHING if text.endswith(("u", "l")) or len(text) > 9 else Literal("int", None)


@on("char_literal")
def _character(b: Lowering, node: Node) -> Expr:
    return Literal("char", None)


@on("true", "false")
def _truth(b: Lowering, node: Node) -> Expr:
    return BOOL


@on("null")
def _null(b: Lowering, node: Node) -> Expr:
    return NOTHING


@on("string_literal", "raw_string_literal", "concatenated_string")
def _string(b: Lowering, node: Node) -> Expr:
    if node.type == "concatenated_string":
        for part in operands(node):
            b.lower(part)
    else:
        b.string(node, b.text(node).partition('"')[2].rpartition('"')[0], "char")
    return b.pointer(standard("char"))


@on("parenthesized_expression", "comma_expression")
def _last(b: Lowering, node: Node) -> Expr:
    value = ANYTHING
    for part in operands(node):
        value = b.lower(part)
    return value


@on("condition_clause")
def _condition(b: Lowering, node: Node) -> None:
    value = _last(b, node)
    if node.parent is not None and node.parent.type != "switch_statement":
        conversion(b, "bool", node, value)


@on("update_expression")
def _update(b: Lowering, node: Node) -> Expr:
    sign, value = field(node, "operator"), _operand(b, field(node, "argument"))
    is_postfix = sign != node.children[0]
    operator_call(b, sign, node, value, *[Literal("int", None)] * is_postfix)
    return value


def _operand(b: Lowering, node: Node) -> Expr:
    """Lower an operand. Its value is used by the operator's call and by its result, so a long one goes in a slot."""
    value = b.lower(node)
    return b.slot(value) if b.is_cpp and type(value) in (Call, Operator) else value


@on("parameter_pack_expansion")
def _pack(b: Lowering, node: Node) -> Expr:
    b.lower(node.children[0])
    return Spread(ANYTHING)


@on("unary_expression")
def _unary(b: Lowering, node: Node) -> Expr:
    sign, value = node.children[0], _operand(b, node.children[-1])
    operator_call(b, sign, node, value)
    if sign.type in ("!", "not"):
        conversion(b, "bool", node, value)
        return BOOL
    if sign.type == "+" and type(value) is Defined:  # `+[]{}` is a pointer
        return or_another(value)
    if not b.is_cpp or (type(value) is Literal and value.class_name != "char"):
        return value
    return or_free_result(b, sign.type, (value,), operated(b, value, f"operator{sign.type}", 0, _INT))


@on("pointer_expression")
def _pointer(b: Lowering, node: Node) -> Expr:
    operand = node.children[-1]
    value = _operand(b, operand)
    if node.children[0].type == "*":
        operator_call(b, node.children[0], node, value)
        return operated(b, value, "operator*")
    return value if operand.type == "qualified_identifier" else b.pointer(value)  # `&Class::method` is a function


@on("subscript_expression")
def _subscript(b: Lowering, node: Node) -> Expr:
    owner, brackets = _operand(b, node.children[0]), node.children[-1]
    if not b.is_cpp:
        b.lower(field(node, "index"))
        return owner
    keys = arguments_of(b, brackets)
    unnamed_call(b, "operator[]", brackets, node, (owner, *keys))
    return operated(b, owner, "operator[]", len(keys))


@on("binary_expression")
def _binary(b: Lowering, node: Node) -> Expr:
    chain = [node]  # a stream's `<<` can go on for hundreds of operands
    while (left := chain[-1].children[0]).type == "binary_expression":
        chain.append(left)
    value, last_sign = _operand(b, left), ""
    for link in reversed(chain):
        token, right = field(link, "operator"), _operand(b, link.children[-1])
        sign = token.type
        if sign == "%" and b.text(token) != sign:  # it stands for an operator that the grammar cannot read
            value = ANYTHING
            continue
        operator_call(b, token, link, value, right)
        if sign in _COMPARISONS:
            is_typed = len(chain) <= _MAX_TYPED_CHAIN and value is not BOOL
            value = comparison_result(b, sign, value, right, BOOL) if is_typed else BOOL
        elif sign != last_sign or (sign not in _SHIFTS and len(chain) <= _MAX_TYPED_CHAIN):
            if type(value) is Literal and sign not in _SHIFTS and (not b.is_cpp or value == right == _INT):
                result = right
            else:
                result = operated(b, value, f"operator{sign}", 1, _INT if sign in _SHIFTS else right)
            value = or_free_result(b, sign, (value, right), result)
        last_sign = "" if type(value) is Literal else sign
    return value


@on("conditional_expression")
def _conditional(b: Lowering, node: Node) -> Expr:
    return union([b.lower(part) for part in operands(node)][1:])


@on("assignment_expression")
def _assignment(b: Lowering, node: Node) -> Expr:
    target, given = node.children[0], node.children[-1]
    kind = target.type
    if kind == "identifier":
        value = _name(b, target, Use.WRITE)
    else:
        value = _field(b, target, Use.WRITE) if kind == "field_expression" else b.lower(target)
    assigned, sign = initialize(b, given, value), field(node, "operator")
    if sign.type != "=":  # the compiler writes an `operator=` of its own, so a call of another is never sure
        operator_call(b, sign, node, value, assigned)
    return value


@on("cast_expression")
def _cast(b: Lowering, node: Node) -> Expr:
    conversion(b, b.text(field(node, "type")), node, b.lower(node.children[-1]))
    return type_of(b, field(node, "type"))


@on("sizeof_expression")
def _size(b: Lowering, node: Node) -> Expr:
    for part in operands(node):
        b.lower(part)
    return standard("size_t")


@on("offsetof_expression")
def _offset(b: Lowering, node: Node) -> Expr:
    b.read_member(node, type_of(b, field(node, "type")), field(node, "member"))
    return standard("size_t")


def _member(b: Lowering, node: Node) -> tuple[Expr, Node | None, Node | None]:
    """Lower `owner.name<arguments>`. Returns the member, the token of its name and its template arguments."""
    owner, sign = b.lower(node.children[0]), field(node, "operator").type
    qualifiers, token, written = path_of(node.children[-1])
    name = spelling(b, token)
    if sign == ".*" or token.type == "destructor_name" or (b.in_macro and ("#" in name or b.is_argument(name))):
        b.declared_at.add(token.start_byte)
        b.lower(token.children[-1] if token.child_count else None)
        return ANYTHING, None, None
    if sign == "->":
        owner = b.slot(owner) if b.is_cpp and type(owner) in (Call, Operator) else owner
        operator_call(b, field(node, "operator"), node, owner)
        owner = operated(b, owner, "operator->")
    for at, part in enumerate(qualifiers):
        owner = qualifier(b, owner if at else None, part)
    return b.member(owner, name), token, written


@on("field_expression")
def _field(b: Lowering, node: Node, use: int = Use.READ) -> Expr:
    value, token, _ = _member(b, node)
    if token is not None:
        b.site(use, value, token, node)
    return value


def arguments_of(b: Lowering, node: Node | None) -> tuple[Expr, ...]:
    if node is None:
        return ()
    values = tuple([b.lower(part) for part in operands(node)])
    is_whole = not node.has_error and not (b.in_macro and "__VA_ARGS__" in b.text(node))
    return values if is_whole else (Spread(ANYTHING),)


@on("call_expression")
def _call(b: Lowering, node: Node) -> Expr:
    function, token, written = node.children[0], None, None
    while function.type == "parenthesized_expression" and len(inner := operands(function)) == 1:
        function = inner[0]
        if function.type == "pointer_expression" and not b.is_cpp:  # `(*handler)(event)`
            function = function.children[-1]
    if function.type == "field_expression":
        callee, token, written = _member(b, function)
    elif function.type in NAMES and function.type != "primitive_type":
        path = path_of(function)
        callee, written = named_by(b, path), path.arguments
        token = None if callee is ANYTHING else path.token
        if b.in_macro and b.is_cpp and type(callee) is Name:  # it may be a method where the macro is used
            callee = First((callee, ANYTHING))
        elif type(callee) is Name and node.children[0] != function:  # brackets turn argument-dependent lookup off
            callee = Wanted(callee, Want.CALLEE)
    else:
        callee = b.lower(function)
    name = "" if token is None else b.text(token)
    arguments = arguments_of(b, node.children[-1])
    if function.type == "primitive_type":
        return callee
    if name in _HOLDERS and b.is_cpp:
        arguments = tuple(map(or_another_target, arguments))
    if name in _FACTORIES and written is not None and (made := operands(written)[0].child_by_field_name("type")):
        return b.call(node, token, callee, arguments, (), (construct(b, node, made, arguments),))
    given = type_arguments(b, written)
    if name == "static_cast" and written is not None and len(arguments) == 1:
        conversion(b, b.text(written)[1:-1], node, arguments[0])
    return given[0] if name in _CASTS and given else b.call(node, token, callee, arguments, (), given)


def construct(b: Lowering, span: Node, written: Node, arguments: tuple[Expr, ...]) -> Expr:
    """An instance of the type, whose name is the site of its construction."""
    path = path_of(written)
    is_parameter = not path.qualifiers and b.is_argument(b.text(path.token))
    if path.token.type != "type_identifier" or is_parameter:
        return type_of(b, written)
    made = type_of(b, written, None)
    if b.text(path.token) in _HOLDERS:
        arguments = tuple(map(or_another_target, arguments))
    if type(made) is Typed:
        b.call(span, path.token, made.name, arguments, (), made.arguments, new=True)
    return made


@on("new_expression")
def _new(b: Lowering, node: Node) -> Expr:
    b.lower(node.child_by_field_name("placement"))
    b.lower(node.child_by_field_name("declarator"))
    arguments = arguments_of(b, node.child_by_field_name("arguments"))
    written = field(node, "type")
    if b.source[written.end_byte : node.end_byte].lstrip().startswith(b"*"):  # an array of pointers
        return b.pointer(b.pointer(type_of(b, written)))
    return b.pointer(construct(b, node, written, arguments))


@on("compound_literal_expression")
def _literal(b: Lowering, node: Node) -> Expr:
    written, body = field(node, "type"), field(node, "value")
    made = construct(b, node, written, (ANYTHING,) * len(operands(body)))
    initialize(b, body, made)
    return made


@on("initializer_list")
def _braces(b: Lowering, node: Node) -> None:
    initialize(b, node, ANYTHING)


def initialize(b: Lowering, node: Node, wanted: Expr) -> Expr:
    """Lower what is given to something of this type. In braces, it may name the type's fields."""
    if node.type != "initializer_list":
        return b.lower(node)
    for part in operands(node):
        if part.type != "initializer_pair":
            # Inner braces are an element's if this is an array. Were they a field's, its own fields would be missing.
            initialize(b, part, wanted)
            continue
        target = wanted
        for designator in part.children_by_field_name("designator"):
            if designator.type in ("field_designator", "field_identifier"):
                token = designator.children[-1] if designator.child_count else designator
                target = Member(target, b.text(token))
                if not b.is_argument(b.text(token)):
                    b.site(Use.WRITE, target, token, designator)
            else:
                b.lower(designator)
        initialize(b, part.children[-1], target)
    return ANYTHING
