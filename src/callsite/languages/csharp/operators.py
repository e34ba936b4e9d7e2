"""The members that C# calls without their names: operators, indexers, and those that a statement's pattern asks for."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.expressions import ANYTHING, Call, Declared, Expected, Expr, IfDefined, Item, Literal, Member
from callsite.languages.csharp.lowering import Lowering

PATTERN_METHODS = frozenset({
    "Add", "Deconstruct", "Dispose", "DisposeAsync", "GetAsyncEnumerator", "GetAwaiter", "GetEnumerator",
})  # fmt: skip


def call_by_pattern(b: Lowering, span: Node, token: Node, owner: Expr, name: str, *arguments: Expr) -> Call:
    """Record the call of one of the `PATTERN_METHODS`, which a token stands for."""
    return b.operator_call(span, token, name, b.extended(owner, name), *arguments)


def operate(b: Lowering, span: Node, token: Node, operator: str, built_in: Expr, *operands: Expr) -> Expr:
    """Record the call of an operator that the class of any operand may declare. Returns its result, or `built_in`."""
    name = f"operator{operator}"
    owners = [each for each in dict.fromkeys(operands) if type(each) is not Literal]
    if not owners:
        return built_in
    callee = b.first_of(*[Member(owner, name) for owner in owners])
    return b.slot(IfDefined(callee, b.operator_call(span, token, name, callee, *operands), built_in))


def deconstruct(b: Lowering, node: Node, value: Expr, count: int) -> list[Expr]:
    """Returns the parts of a tuple, or those that a value's `Deconstruct` gives."""
    value = b.once(value)
    call = call_by_pattern(b, node, node.children[0], value, "Deconstruct", *[ANYTHING] * count)
    parts: list[Expr] = []
    for position in range(count):
        given = Expected(call, position)
        parts.append(IfDefined(call.callee, given, Declared(given, Item(value, position))))
    return parts
