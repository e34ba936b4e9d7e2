"""The service container, and the facades that stand for what it holds."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.expressions import Want
from callsite.facts.files import HOLE, Site
from callsite.models.laravel import arrays, classes
from callsite.resolve import calls, evaluation, members
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import PERHAPS_OURS, UNKNOWNS, Class, Instance, Outside, Ref, Values, merge

APPLICATION = classes.object_of("Illuminate.Foundation.Application")
FACADE = "Illuminate.Support.Facades.Facade"
_CONTAINER = r"(Illuminate\.[\w.]*\.(Application|Container|App)|App)"
MAKERS = re.compile(rf"app|resolve|{_CONTAINER}\.(make|makeWith|get|offsetGet)")
BINDERS = re.compile(rf"{_CONTAINER}\.((bind|singleton|scoped)(If)?|instance|alias)")
_OF_FACADES = re.compile(r"\w*Facade\w*|resolved|swap|spy|partialMock|shouldReceive|expects|clearResolvedInstances?")


def made(called: Outside, arguments: calls.Arguments) -> Values | None:
    if not arguments.exprs:
        return (APPLICATION,) if called.name == "app" else None
    found = [_instance(each) for each in arguments[0]]
    if named := classes.named(
        arguments.w, arguments.unit, arrays.text(arguments.w, arguments.unit, arguments.exprs[0])
    ):
        return tuple(map(Instance, named))
    return merge(found) or None


def _instance(given: object) -> Values:
    if type(given) is Class:
        return (given.instance,)
    return (classes.object_of(given.name),) if type(given) is Outside and not given.is_instance else UNKNOWNS


def add_making(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    for cls in classes.classes_in(rows.w, rows.unit, arrays.argument(call, 0, "abstract")):
        for constructor in classes.methods(rows.w, cls, "__construct"):
            rows.runs(site, constructor)


def facade_method(w: World, facade: Symbol, name: str, documented: Values) -> Values | None:
    """A facade whose accessor is a key, and no class, leads to whatever any provider binds to that key."""
    if _OF_FACADES.fullmatch(name):
        return None
    unit, accessor = classes.setting(w, facade, "getFacadeAccessor", Want.CALLEE)
    roots = tuple(Instance(cls) for cls in classes.classes_in(w, unit, accessor))
    if roots:
        return members.of_values(w, unit, roots, name, Want.CALLEE)
    return Outside(f"{FACADE}.{name}", arguments=((Instance(facade),), documented)), PERHAPS_OURS


def add_facade_call(rows: ModelRows, site: Site, called: Outside) -> None:
    for facade in classes.classes_among(called.arguments[0]):
        key = arrays.text(rows.w, *classes.setting(rows.w, facade, "getFacadeAccessor", Want.CALLEE))
        rows.send(_channel(key, site.name), site)


def add_binding(rows: ModelRows, call: x.Invocation, callee: str) -> None:
    w, unit = rows.w, rows.unit
    key, concrete = arrays.argument(call, 0, "abstract"), arrays.argument(call, 1, "concrete")
    if callee.endswith(".alias"):
        key, concrete = concrete, key
    if HOLE in (name := arrays.text(w, unit, key)):
        return
    given = evaluation.evaluate(w, unit, concrete)
    results = merge([evaluation.held_by(w, each.symbol) if type(each) is Ref else (each,) for each in given])
    for cls in classes.classes_among(results):
        for method in classes.public_methods(w, cls):
            if not method.flags & Flag.CONSTRUCTOR:
                rows.subscribe(_channel(name, method.name), method)


def _channel(key: str, method: str) -> str:
    return f"laravel service {key} {method.lower()}"
