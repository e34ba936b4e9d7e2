"""What a value is, once a test of its type has passed or failed."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.resolve import calls, evaluation, generics, hierarchy, members, scopes
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Instance, Ref, TypeVariable, Value, Values, is_vague, merge


def by_type(w: World, unit: Unit, expr: x.Narrow) -> Values:
    return _narrowed(w, evaluation.evaluate(w, unit, expr.value), evaluation.evaluate(w, unit, expr.type), expr.holds)


def by_predicate(w: World, unit: Unit, expr: x.Guard) -> Values:
    values = evaluation.evaluate(w, unit, expr.value)
    called = [each.symbol for each in calls.callees(w, unit, expr.call.callee) if type(each) is Ref]
    if not called or called[0].definition.proves is None:
        return values
    proved = evaluation.evaluate(w, called[0].unit, called[0].definition.proves)
    unknown = {free: UNKNOWNS for free in generics.free_variables(proved) if type(free) is TypeVariable}
    return _narrowed(w, values, generics.substitute(proved, dict(unknown.items())), expr.holds)


def by_tag(w: World, unit: Unit, expr: x.Tagged) -> Values:
    name, tag, holds = expr.member, expr.tag, expr.holds
    values = evaluation.evaluate(w, unit, expr.value)
    if len(values) < 2:
        return values

    def may_be(value: Value) -> bool:
        found = members.of_values(w, unit, (value,), name, scopes.Want.VALUE) if type(value) is Instance else ()
        if len(found) != 1 or type(field := found[0]) is not Ref:
            return True
        definition = field.symbol.definition
        tags = _tags(definition.type or definition.value or x.ANYTHING)
        is_unlike = any(each is None or each.startswith(".") != tag.startswith(".") for each in tags)
        return is_unlike or (tag in tags if holds else tags != {tag})

    return tuple(filter(may_be, values)) or values


def _tags(written: Expr) -> set[str | None]:
    """The strings and enum members that a type lists. None stands for anything else."""
    if type(written) is x.Union:
        return {tag for option in written.options for tag in _tags(option)}
    if type(written) is x.Literal:
        return {written.text}
    named = x.class_name_in(written)
    return {f".{named.name}" if type(named) is x.Member else None}


def _narrowed(w: World, values: Values, types: Values, holds: bool) -> Values:
    if not types or all(map(is_vague, types)):
        return values
    if not holds:
        return tuple(value for value in values if not any(_is_a(w, value, each) for each in types)) or values
    groups: list[Values] = []
    for value in values:
        if any(_is_a(w, value, each) for each in types):
            groups.append((value,))
        elif type(value) is Instance:
            groups.append(tuple(each for each in types if _is_a(w, each, value)))
        elif type(value) not in (Ref, Class):
            groups.append(types)
    return merge(groups) or types


def _is_a(w: World, value: Value, wanted: Value) -> bool:
    if type(wanted) is Class:
        return type(value) is Class and _is_a(w, value.instance, wanted.instance)
    if type(wanted) is Ref:
        return type(value) is Ref
    return not is_vague(value) and hierarchy.distance(w, value, wanted) is not None
