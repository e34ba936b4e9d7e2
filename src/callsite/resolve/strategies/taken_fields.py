"""Calls of a local that was taken from a field of a declared shape. Such a call is a call of that field."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.resolve import calls, declarations, evaluation, generics, scopes
from callsite.resolve.receivers import MAX_LOCAL_HOPS
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Outside, Ref, TypeVariable, Value, Values, merge


def of_callee(w: World, unit: Unit, callee: x.Expr) -> Values:
    """The fields behind `save`, after `const { save } = props` or `const save = select((state) => state.save)`."""
    held = _held(unit, callee)
    if held is callee:
        return ()
    if type(held) is x.Call:
        return _selected(w, unit, held)
    return _fields_named(w, unit, held)


def _held(unit: Unit, expr: x.Expr) -> x.Expr:
    for _ in range(MAX_LOCAL_HOPS):
        if type(expr) is x.Local:
            expr = unit.slots[expr.slot]
        elif type(expr) is x.Narrow or type(expr) is x.Guard:
            expr = expr.value
    return expr


def _fields_named(w: World, unit: Unit, expr: x.Expr) -> Values:
    named = scopes.named(w, unit, expr, scopes.Want.CALLEE) if type(expr) is x.Member else ()
    return named if all(map(_is_field_of_shape, named)) else ()


def _is_field_of_shape(value: Value) -> bool:
    if type(value) is not Ref:
        return False
    field = value.symbol
    return field.is_in_graph and field.kind == Kind.FIELD and field.parent.kind == Kind.INTERFACE


def _selected(w: World, unit: Unit, call: x.Call) -> Values:
    """The fields that a call's first callback returns, if the call's result can have come only from that callback."""
    arguments = calls.Arguments(w, unit, call)
    selectors = [each for position in range(len(call.arguments)) if (each := arguments.lambda_at(position))]
    if not selectors or (returned := selectors[0].definition.value) is None:
        return ()
    found = _fields_named(w, unit, _held(unit, returned))
    if not found or evaluation.evaluate(w, unit, call) != evaluation.evaluate(w, unit, returned):
        return ()
    called = merge([
        declarations.callee(w, unit, each) if type(each) is Outside else (each,)
        for each in calls.callees(w, unit, call.callee)
    ])  # fmt: skip
    return found if any(_has_one_source(w, each, arguments) for each in calls.signatures(w, called)) else ()


def _has_one_source(w: World, function: Ref, arguments: calls.Arguments) -> bool:
    """Whether a function returns a type variable of its own, which only one of a call's arguments can supply."""
    symbol = function.symbol
    match evaluation.held_by(w, symbol):
        case (TypeVariable() as result,) if result.symbol.parent is symbol:
            taken = (index for index in arguments.match(function) if index is not None)
            wanted = (calls.own_parameter_type(w, symbol, index) for index in taken)
            return sum(_may_mention(each, result) for each in wanted) <= 1
    return False


def _may_mention(declared: Values, variable: TypeVariable) -> bool:
    """A function type or an anonymous type may hide any variable."""
    return any(free == variable or type(free) is not TypeVariable for free in generics.free_variables(declared))
