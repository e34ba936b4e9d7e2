"""Application events. A listener subscribes to a class, and publishing an event runs those of each class that it is."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.files import Site
from callsite.models.java_types import classes_named
from callsite.resolve import calls, evaluation, generics, hierarchy, modelled, summaries
from callsite.resolve.exposure_sites import alternatives
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol
from callsite.resolve.values import Class, Instance, Outside, TypeVariable, Value, Values, is_ours

PUBLISHERS = frozenset({"publishEvent", "multicastEvent", "registerEvent", "andEvent"})
LISTENERS = ("EventListener", "ApplicationModuleListener")
_EVERY_EVENT = "spring event"
_ROOTS = ("Object", "Any")


def _channel(event: Value) -> str | None:
    if type(event) is Outside:
        return f"{_EVERY_EVENT} {event.name}"
    if type(event) is not Instance:
        return None
    is_root = event.cls.unit.is_stub and event.cls.name in _ROOTS
    return _EVERY_EVENT if is_root else f"{_EVERY_EVENT} {summaries.address(event.cls)}"


def _subscribe(rows: ModelRows, events: Values, listener: Symbol) -> None:
    for event in events:
        is_payload = type(event) is Outside and event.name.endswith(".PayloadApplicationEvent") and event.arguments
        if type(event) is Outside and is_payload:
            _subscribe(rows, event.arguments[0], listener)
        elif channel := _channel(event):
            rows.subscribe(channel, listener)


def add_listener(rows: ModelRows, listener: Symbol, arguments: list[x.Expr]) -> None:
    """The arguments of its annotation may list the classes. Otherwise its parameter's type says which."""
    listed = [event for each in arguments for event in classes_named(evaluation.evaluate(rows.w, rows.unit, each))]
    if not listed and listener.definition.parameters:
        listed += calls.own_parameter_type(rows.w, listener, 0)
    _subscribe(rows, tuple(listed), listener)


def add_listening_class(rows: ModelRows, cls: Symbol) -> None:
    for base in modelled.outside_bases(rows.w, cls):
        if base.name.endswith(".ApplicationListener") and base.arguments:
            for listener in rows.w.own_members(cls, "onApplicationEvent"):
                _subscribe(rows, base.arguments[0], listener)


def publish(rows: ModelRows, site: Site, event: x.Expr) -> None:
    """An event that is not made on the spot may be of any subclass of its type."""
    w = rows.w
    is_made_here = all(_constructs(rows, each) for each in alternatives(rows.unit, event))
    kinds: list[Value] = []
    for value in evaluation.evaluate(w, rows.unit, event):
        for each in generics.upper_bound(w, value) if type(value) is TypeVariable else (value,):
            below = (
                hierarchy.subclasses(w, each.cls)
                if type(each) is Instance and is_ours(each) and not is_made_here
                else ()
            )
            kinds += (each, *below)
    lines = [hierarchy.ancestors(w, each.cls) if type(each) is Instance else (each,) for each in kinds]
    for channel in dict.fromkeys([_EVERY_EVENT, *(_channel(each) for line in lines for each in line)]):
        if channel is not None:
            rows.send(channel, site)


def _constructs(rows: ModelRows, expr: x.Expr) -> bool:
    if type(expr) is x.Call:
        return all(type(each) is Class for each in calls.callees(rows.w, rows.unit, expr.callee))
    return type(expr) is x.New
