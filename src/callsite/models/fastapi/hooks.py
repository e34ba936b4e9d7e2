"""What FastAPI runs for a route, an application and a background task."""

from __future__ import annotations

import re
from collections.abc import Iterable

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import Placement, Site
from callsite.models import routers
from callsite.models.fastapi import dependencies, state
from callsite.models.fastapi.names import ROUTE, ROUTER
from callsite.models.pydantic.validators import serializers_of, validators_of
from callsite.models.written import argument, as_type, items_in
from callsite.resolve import evaluation, members, modelled, scopes
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Values

_METHOD = rf"{ROUTER}\.(?P<name>\w+)"
_DECORATOR = rf"{ROUTER}\.({ROUTE}|middleware|exception_handler|on_event)"
_CLIENT = r"(fastapi|starlette)\.testclient\.TestClient"
_TASK = r"(fastapi|starlette)(\.\w+)?\.(BackgroundTasks\.add_task|BackgroundTask)"


class FastApiHooks(Hooks):
    def member(self, w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
        return state.member(w, unit, owner, name)

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        if re.fullmatch(ROUTER, called.name):
            return (Outside(called.name, is_instance=True),)  # it hands back nothing that it is given
        if re.fullmatch(rf"{_CLIENT}(\.__enter__)?", called.name):
            return (Outside(called.name.removesuffix(".__enter__"), is_instance=True),)
        if re.fullmatch(rf"{_CLIENT}\.(get|post|put|patch|delete|head|options|request)", called.name):
            return (Outside("httpx.Response", is_instance=True),)
        if re.fullmatch(_DECORATOR, called.name):
            return (Outside(f"{called.name}()", is_instance=True),)
        if arguments.exprs and re.fullmatch(rf"{_DECORATOR}\(\)", called.name):
            return arguments[0]
        return None

    def parameter(self, w: World, function: Symbol, position: int) -> Values | None:
        found = dependencies.of_parameter(w, function.unit, function.definition.parameters[position])
        return dependencies.given_by(w, dependencies.with_overrides(w, function.unit, found)) or None

    def add_file(self, rows: ModelRows) -> None:
        routers.add_served(rows, ("app", "api", "application", "create_app"), ROUTER)

    def add_decorated(self, rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
        method = re.fullmatch(_METHOD, decorator)
        for site, call in routers.decorator_calls(rows, placement) if method else ():
            if method and site.name == method["name"] == "middleware":
                _subscribe(rows, routers.channels_of_receiver(rows, site, call), [symbol])
            elif method and site.name == method["name"] and re.fullmatch(ROUTE, site.name):
                _add_route(rows, site, call, symbol)

    def add_call(self, rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
        if re.fullmatch(ROUTER, callee):
            _add_router(rows, site, call)
        elif re.fullmatch(_TASK, callee):
            _run(rows, site, _functions(rows.w, rows.unit, argument(call, 0, "func")))
        elif method := re.fullmatch(_METHOD, callee):
            _add_method(rows, site, call, method["name"])

    def add_construction(self, rows: ModelRows, site: Site, call: x.Invocation, cls: Symbol) -> None:
        if any(re.fullmatch(ROUTER, base.name) for base in modelled.outside_bases(rows.w, cls)):
            _add_router(rows, site, call)

    def add_annotated(self, rows: ModelRows, function: Symbol, placement: Placement) -> None:
        _add_parameters(rows, function, placement)


def _functions(w: World, unit: Unit, written: Expr | None) -> list[Symbol]:
    given = [evaluation.evaluate(w, home, item) for home, item in items_in(w, unit, written)]
    return [function for values in given for function in dependencies.functions_run(w, values)]


def _listed(rows: ModelRows, call: x.Invocation) -> list[Symbol]:
    listed = dependencies.listed_in(rows.w, rows.unit, argument(call, None, "dependencies"))
    return list(dependencies.functions_run(rows.w, dependencies.with_overrides(rows.w, rows.unit, listed)))


def _run(rows: ModelRows, site: Site, functions: Iterable[Symbol]) -> None:
    for function in dict.fromkeys(functions):
        rows.runs(site, function)


def _subscribe(rows: ModelRows, channels: list[str], functions: Iterable[Symbol]) -> None:
    for function in functions:
        for channel in channels:
            rows.subscribe(channel, function)


def _add_router(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    if listed := _listed(rows, call):
        _subscribe(rows, routers.channels_made_by(rows, site, call), listed)
    for keyword in ("lifespan", "on_startup", "on_shutdown"):
        _run(rows, site, _functions(rows.w, rows.unit, argument(call, None, keyword)))


def _add_method(rows: ModelRows, site: Site, call: x.Invocation, name: str) -> None:
    w, unit = rows.w, rows.unit
    if name in ("include_router", "mount"):
        included = argument(call, 0, "router") if name == "include_router" else argument(call, 1, "app")
        channels = routers.channels_of(rows, site, included)
        _subscribe(rows, channels, _listed(rows, call))
        for outer in routers.channels_of_receiver(rows, site, call) if name == "include_router" else ():
            for channel in channels:
                rows.forward(channel, outer)
    elif name == "add_middleware":
        functions = [*_dispatchers(rows, call), *_functions(w, unit, argument(call, None, "dispatch"))]
        _subscribe(rows, routers.channels_of_receiver(rows, site, call), functions)
    elif name == "add_event_handler":
        _run(rows, site, _functions(w, unit, argument(call, 1, "func")))
    elif name == "add_api_route":
        _run(rows, site, _listed(rows, call))


def _dispatchers(rows: ModelRows, call: x.Invocation) -> Iterable[Symbol]:
    for value in evaluation.evaluate(rows.w, rows.unit, argument(call, 0, "middleware_class") or x.NOTHING):
        if type(value) is Class and type(value.instance) is Instance:
            for name in ("dispatch", "__call__"):
                found = members.declared(rows.w, value.instance.cls, name, scopes.Want.CALLEE, False)
                yield from (each.symbol for each in found if type(each) is Ref)


def _add_route(rows: ModelRows, site: Site, call: x.Invocation, handler: Symbol) -> None:
    """A route runs its own dependencies, its routers', and the validators of its body and its response."""
    w, unit = rows.w, rows.unit
    for channel in routers.channels_of_receiver(rows, site, call):
        rows.send(channel, site)
    _run(rows, site, _listed(rows, call))
    bodies = [
        each.type
        for each in handler.definition.parameters
        if each.type and not dependencies.of_parameter(w, unit, each)
    ]
    model = argument(call, None, "response_model")
    response = handler.definition.type if model is None else as_type(model)
    checked = [each for declared in bodies for each in validators_of(w, evaluation.evaluate(w, unit, declared))]
    if response is not None:
        sent = evaluation.evaluate(w, unit, response)
        checked += [*validators_of(w, sent), *serializers_of(w, sent)]
    _run(rows, site, checked)


def _add_parameters(rows: ModelRows, function: Symbol, placement: Placement) -> None:
    w, unit = rows.w, rows.unit
    for parameter, start in zip(function.definition.parameters, placement.parameter_starts, strict=False):
        found = dependencies.with_overrides(w, unit, dependencies.of_parameter(w, unit, parameter))
        for dependency in dict.fromkeys(dependencies.functions_run(w, found)):
            rows.runs_at(placement.definition, dependency, parameter.name, start)
