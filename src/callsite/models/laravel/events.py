"""Events and their listeners, and the observers of Eloquent's models."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Placement, Site
from callsite.models.laravel import arrays, classes
from callsite.resolve import calls, evaluation, hierarchy
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit
from callsite.resolve.values import Instance, Ref

DISPATCHABLE = r"Illuminate\.Foundation\.Events\.Dispatchable"
DISPATCHERS = re.compile(r"event|broadcast|(.*\.)?(Event|Events\.Dispatcher)\.(dispatch|until)")
LISTENS = re.compile(r"(.*\.)?(Event|Events\.Dispatcher)\.listen")
OBSERVED = (
    "retrieved|creating|created|updating|updated|saving|saved|deleting|deleted|trashed|forceDeleting|forceDeleted"
    "|restoring|restored|replicating"
)
_SAVED, _CREATED, _UPDATED = ("saving", "saved"), ("creating", "created"), ("updating", "updated")
FIRED_BY = {
    **dict.fromkeys(("create", "forceCreate", "firstOrCreate", "createOrFirst"), (*_SAVED, *_CREATED)),
    **dict.fromkeys(("save", "saveOrFail", "updateOrCreate"), (*_SAVED, *_CREATED, *_UPDATED)),
    **dict.fromkeys(("update", "updateOrFail"), (*_SAVED, *_UPDATED)),
    **dict.fromkeys(("delete", "deleteOrFail", "destroy"), ("deleting", "deleted", "trashed")),
    "forceDelete": ("deleting", "deleted", "forceDeleting", "forceDeleted"),
    "restore": ("restoring", "restored", *_SAVED, *_UPDATED),
    **dict.fromkeys(("increment", "decrement"), _UPDATED),
}
"""The events that a model's methods fire."""


def _channel(cls: Symbol, event: str = "") -> str:
    return f"laravel event {cls.unit.path}#{cls.definition.key} {event}"


def _channels(rows: ModelRows, unit: Unit, expr: Expr) -> list[str]:
    if found := classes.classes_in(rows.w, unit, expr):
        return [_channel(cls) for cls in found]
    return [f"laravel event {name}" for name in arrays.texts(rows.w, unit, (expr,)) if HOLE not in name]


def send(rows: ModelRows, site: Site, event: Symbol) -> None:
    """Listeners are found by the event's class and its interfaces."""
    for each in hierarchy.ancestors(rows.w, event):
        if type(each) is Instance and (each.cls is event or each.cls.kind == "interface"):
            rows.send(_channel(each.cls), site)


def add_dispatch(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    event = arrays.argument(call, 0, "event")
    found = classes.classes_in(rows.w, rows.unit, event)
    for cls in found:
        send(rows, site, cls)
    for channel in () if found else _channels(rows, rows.unit, event):
        rows.send(channel, site)


def add_listen(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    first, second = arrays.argument(call, 0, "events"), arrays.argument(call, 1, "listener")
    if second != x.NOTHING:
        _listen(rows, site, rows.unit, first, second)
    else:
        for closure in evaluation.evaluate(rows.w, rows.unit, first):
            if type(closure) is Ref and closure.symbol.is_function:
                add_typed_listener(rows, closure.symbol)


def add_provider(rows: ModelRows, provider: Symbol, placement: Placement) -> None:
    """Adds what an event provider lists in `$listen` and `$observers`."""
    unit, listened = classes.setting(rows.w, provider, "listen")
    for event, listeners in arrays.entries(unit, listened):
        for listener in arrays.items(unit, listeners):
            _listen(rows, placement, unit, event, listener)
    unit, observed = classes.setting(rows.w, provider, "observers")
    for model, observers in arrays.entries(unit, observed):
        for cls in classes.classes_in(rows.w, unit, model):
            add_observers(rows, placement, cls, classes.classes_in(rows.w, unit, observers))


def _listen(rows: ModelRows, at: Site | Placement, unit: Unit, event: Expr, listener: Expr) -> None:
    w = rows.w
    name, _, method = arrays.text(w, unit, listener).partition("@")
    owners = classes.named(w, unit, name) if method else classes.classes_in(w, unit, listener)
    found = [each for cls in owners for each in classes.methods(w, cls, method or "handle", "__invoke")]
    for each in found:
        rows.used_by_convention(each, at, "is the method that Laravel calls on a listener")
    found += [each.symbol for each in evaluation.evaluate(w, unit, listener) if type(each) is Ref]
    for channel in _channels(rows, unit, event):
        for each in found:
            rows.subscribe(channel, each)


def add_typed_listener(rows: ModelRows, function: Symbol) -> None:
    """Subscribes a function to the events that its first parameter is declared to take."""
    if function.definition.parameters:
        for event in classes.classes_among(calls.own_parameter_type(rows.w, function, 0)):
            rows.subscribe(_channel(event), function)


def add_observers(rows: ModelRows, at: Site | Placement, model: Symbol, observers: list[Symbol]) -> None:
    for method in (each for cls in observers for each in classes.public_methods(rows.w, cls, OBSERVED)):
        rows.used_by_convention(method, at, f"observes {model.name}, whose event of that name it is given")
        rows.subscribe(_channel(model, method.name), method)


def add_fired(rows: ModelRows, site: Site, model: Symbol, method: str) -> None:
    for event in FIRED_BY[method]:
        rows.send(_channel(model, event), site)
