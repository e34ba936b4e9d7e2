"""The type of built-in arithmetic, which depends on both operands and decides among overloads."""

from __future__ import annotations

from itertools import chain

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Literal
from callsite.resolve import evaluation
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWN, UNKNOWNS, Instance, Outside, Value, Values, merge


def result(w: World, unit: Unit, left: Value, right: Expr | None) -> Values:
    """What an operator gives. It is empty where the left operand alone decides, as an instance of a class does."""
    if right is None or not unit.rules.arithmetic_ranks:
        return ()
    name = _standard_name(left)
    if type(left) is Instance and left.cls.kind == Kind.ENUM:  # it becomes a number, unless it has an operator
        return (left, UNKNOWN)
    if type(left) is Instance and name in unit.rules.transparent_classes:
        return merge([_beside_pointer(unit, left, each) for each in evaluation.evaluate(w, unit, right)])
    if not _is_number(unit, name):
        return ()
    return merge([_common_type(w, unit, name, each) for each in evaluation.evaluate(w, unit, right)]) or UNKNOWNS


def _beside_pointer(unit: Unit, pointer: Instance, right: Value) -> Values:
    name = _standard_name(right)
    if name in unit.rules.transparent_classes:  # the distance of two pointers is a number of no fixed class
        return UNKNOWNS
    if _is_number(unit, name) or not any(_is_number(unit, _standard_name(each)) for each in chain(*pointer.arguments)):
        return (pointer,)
    return (right,) if type(right) is Instance and name else UNKNOWNS  # characters may be joined to a string


def _common_type(w: World, unit: Unit, left: str, right: Value) -> Values:
    name, ranks = _standard_name(right), unit.rules.arithmetic_ranks
    if not _is_number(unit, name):
        return (right,)
    widest = max((each for each in (left, name) if each in ranks), key=ranks.index, default=ranks[0])
    return evaluation.evaluate(w, unit, Literal(widest, None))


def _is_number(unit: Unit, name: str) -> bool:
    return unit.rules.arithmetic_ranks[0] in (name, *unit.rules.widenings.get(name, ()))


def _standard_name(value: Value) -> str:
    if type(value) is Instance and value.cls.unit.is_stub:
        return value.cls.name
    return value.name if type(value) is Outside else ""
