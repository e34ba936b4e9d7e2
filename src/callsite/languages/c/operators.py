"""The calls that C++ makes without a name: those of operators and conversions, and a range loop's `begin` and `end`."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import (
    Call,
    Expr,
    First,
    IfDefined,
    Literal,
    Local,
    Member,
    Name,
    ParameterValue,
    Standard,
    Typed,
)
from callsite.facts.files import Use
from callsite.languages.c.lowering import Lowering

RANGE_FUNCTIONS = ("begin", "end")
_ONLY_MEMBERS = frozenset({"operator[]", "operator->"})
_SPELLINGS = {"not": "!", "and": "&&", "or": "||", "not_eq": "!=", "xor": "^", "bitand": "&", "bitor": "|"}


def is_called_without_name(name: str) -> bool:
    return name in RANGE_FUNCTIONS or (name.startswith("operator") and not name.isidentifier())


def operator_call(b: Lowering, sign: Node, span: Node, *operands: Expr) -> None:
    """Record that an operator may call a function of the project."""
    if b.is_cpp:
        unnamed_call(b, f"operator{_SPELLINGS.get(sign.type, sign.type)}", sign, span, operands)


def or_free_result(b: Lowering, sign: str, operands: tuple[Expr, ...], otherwise: Expr) -> Expr:
    """The result of the free function that an operator calls, if there is one."""
    if not b.is_cpp or all(_is_built_in(b, operand) for operand in operands):
        return otherwise
    return b.slot(First((Call(Name(f"operator{sign}", b.namespace_scope), operands, (), ()), otherwise)))


def comparison_result(b: Lowering, sign: str, left: Expr, right: Expr, otherwise: Expr) -> Expr:
    """The result of a comparison or a logical operator, to which a class may give any type."""
    sign = _SPELLINGS.get(sign, sign)
    result = or_free_result(b, sign, (left, right), otherwise)
    if not b.is_cpp or _is_built_in(b, left):
        return result
    method = Member(left, f"operator{sign}")
    return b.slot(IfDefined(method, Call(method, (right,), (), ()), result))


def conversion(b: Lowering, written_type: str, span: Node, value: Expr) -> None:
    """Record that a cast or a condition may call the value's conversion to a type, if that is spelled the same."""
    if b.is_cpp:
        unnamed_call(b, " ".join(["operator", *written_type.split()]), span, span, (value,))


def unnamed_call(b: Lowering, name: str, token: Node, span: Node, operands: tuple[Expr, ...]) -> None:
    """Record a call of the first operand's member, or of a free function that takes all the operands."""
    if b.in_macro or all(_is_built_in(b, operand) for operand in operands):
        return
    first, *others = operands
    calls = [] if _is_built_in(b, first) else [Call(Member(first, name), tuple(others), (), ())]
    if name not in _ONLY_MEMBERS and " " not in name:
        calls.append(Call(Name(name, b.namespace_scope), operands, (), ()))
    for call in calls:
        b.site(Use.CALL, call, token, span, name=name).is_tentative = True


def _is_built_in(b: Lowering, value: Expr | None) -> bool:
    """Whether the file itself says that a value is a number or a pointer."""
    if type(value) is Local:
        value = b.slots[value.slot]
    if type(value) is ParameterValue:
        value = b.definitions[value.function].parameters[value.position].type
    return type(value) is Literal or (type(value) is Typed and type(value.name) is Standard)
