"""`Depends` and `Security`: which function each runs, and what it gives to a parameter."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Parameter
from callsite.facts.expressions import Expr
from callsite.facts.files import WRITES_BY_NAME, shared_key
from callsite.models.injection import injected
from callsite.models.written import argument, items_in, outside_names
from callsite.resolve import calls, evaluation, members, modelled
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import UNKNOWNS, Class, Instance, Ref, Value, Values, merge, project_symbols

DEPENDS = r"fastapi(\.\w+)?\.(Depends|Security)"


def listed_in(w: World, unit: Unit, written: Expr | None, declared: Expr | None = None) -> Values:
    """Returns what each `Depends` in an expression calls. One that is given nothing calls the `declared` class."""
    groups: list[Values] = []
    for home, item in items_in(w, unit, written):
        if type(item) is not x.Call:
            continue
        if not any(re.fullmatch(DEPENDS, name) for name in outside_names(w, home, item.callee)):
            groups.append(_made_by_factory(w, home, item))
        elif (dependency := argument(item, 0, "dependency")) is not None:
            groups.append(_callables(w, home, dependency))
        elif declared is not None:
            groups.append(tuple(map(Class, evaluation.evaluate(w, unit, declared))))
    return merge(groups)


def _made_by_factory(w: World, unit: Unit, call: x.Call) -> Values:
    """Follows a function of the project that returns a `Depends`."""
    called = [each.symbol for each in calls.callees(w, unit, call.callee) if type(each) is Ref]
    return merge([
        w.memo.get((each, "depends"), listed_in, w, each.unit, each.definition.value)
        for each in called
        if each.is_function and each.is_in_graph
    ])  # fmt: skip


def _callables(w: World, unit: Unit, dependency: Expr) -> Values:
    """A factory may be declared to return just any callable, so what it does return counts too."""
    groups = [evaluation.evaluate(w, unit, dependency)]
    for home, item in items_in(w, unit, dependency):
        factories = calls.signatures(w, calls.callees(w, home, item.callee)) if type(item) is x.Call else []
        for factory in (each.symbol for each in factories if each.symbol.definition.type is not None):
            groups.append(evaluation.evaluate(w, factory.unit, factory.definition.value or x.NOTHING))
    return merge(groups)


def of_parameter(w: World, unit: Unit, parameter: Parameter) -> Values:
    """Returns the dependencies in a parameter's default, in its `Annotated`, and in its type's aliases."""
    written = (*parameter.metadata, *([] if parameter.default is None else [parameter.default]))
    groups = [listed_in(w, unit, each, parameter.type) for each in written]
    return merge([*groups, _of_type(w, unit, parameter.type)])


def _of_type(w: World, unit: Unit, declared: Expr | None) -> Values:
    aliases = modelled.aliases_in(w, unit, declared)
    return merge([w.memo.get((each, "depends"), _of_alias, w, each) for each in aliases])


def _of_alias(w: World, alias: Symbol) -> Values:
    target = alias.definition.target
    groups = [listed_in(w, alias.unit, each, target) for each in alias.definition.metadata]
    return merge([*groups, _of_type(w, alias.unit, target)])


def with_overrides(w: World, unit: Unit, dependencies: Values) -> Values:
    """Adds what any file puts in their place in `dependency_overrides`."""
    if not dependencies:
        return ()
    overrides = w.memo.get((unit.language.family, "dependency overrides"), _overrides, w, unit.language.family)
    return merge([dependencies, *(new for old, new in overrides if old in dependencies)])


def _overrides(w: World, family: str) -> tuple[tuple[Value, Values], ...]:
    found: list[tuple[Value, Values]] = []
    for write in w.published(shared_key(WRITES_BY_NAME, "dependency_overrides"), family):
        match write.definition.value:
            case x.Typed(x.Standard("dict"), (keys, values)):
                new = tuple(each for each in evaluation.evaluate(w, write.unit, values) if type(each) in (Ref, Class))
                found += [(old, new) for old in evaluation.evaluate(w, write.unit, keys) if type(old) in (Ref, Class)]
    return tuple(found)


def functions_run(w: World, callables: Values) -> Iterator[Symbol]:
    """Yields the function that calling each value runs. For a class that is its constructor, or else the class."""
    for value in callables:
        if type(value) is Class and type(value.instance) is Instance:
            constructors = members.constructors(w, value.instance.cls)
            own = project_symbols(constructors)
            yield from own or [value.instance.cls]
        else:
            yield from (each.symbol for each in calls.signatures(w, (value,)))


def given_by(w: World, dependencies: Values) -> Values:
    groups: list[Values] = []
    for value in dependencies:
        if type(value) is Class:
            groups.append((value.instance,))
        else:
            groups += [injected(w, each) for each in calls.signatures(w, (value,))] or [UNKNOWNS]
    return merge(groups)
