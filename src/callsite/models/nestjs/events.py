"""Joins what emits an event, or hands a bus a command, to its handlers."""

from __future__ import annotations

from callsite.facts.expressions import Call, Want
from callsite.facts.files import Site
from callsite.models.script_literals import Source, functions_in
from callsite.resolve import members
from callsite.resolve.model_rows import ModelRows

_LISTENERS = ("OnEvent", "EventPattern", "MessagePattern")
_HANDLERS = {"CommandHandler": "execute", "QueryHandler": "execute", "EventsHandler": "handle"}
_EMITTERS = ("EventEmitter2.emit", "EventEmitter2.emitAsync", "ClientProxy.emit", "ClientProxy.send")
_BUSES = ("CommandBus.execute", "QueryBus.execute", "EventBus.publish")


def add_call(rows: ModelRows, site: Site, call: Source, callee: str) -> None:
    name, decorated = callee.rpartition(".")[2], rows.unit.symbol(site.enclosing)
    if name in _LISTENERS:
        for item in call.argument(0).items():
            if channel := _channel(item):
                rows.subscribe(channel, decorated)
    elif name in _HANDLERS and decorated.is_class and type(call.expr) is Call:
        for method in functions_in(members.declared(rows.w, decorated, _HANDLERS[name], Want.CALLEE, False)):
            for cls in (cls for each in call.expr.arguments for cls in call.at(each).classes()):
                rows.subscribe(f"nestjs {cls.id}", method)
    elif callee.endswith(_BUSES):
        for cls in call.argument(0).classes():
            rows.send(f"nestjs {cls.id}", site)
    elif callee.endswith(_EMITTERS) and (channel := _channel(call.argument(0))):
        for each in (channel, *_patterns(channel)):
            rows.send(each, site)


def _channel(event: Source) -> str | None:
    key = event.as_key()
    return None if key is None else f"nestjs {key if isinstance(key, str) else key.id}"


def _patterns(channel: str) -> list[str]:
    """Returns the common wildcards that fit an event: `order.*`, `order.**` and `**` for `order.created`."""
    parts = channel.removeprefix("nestjs ").split(".")
    patterns = [[*parts[:-1], "*"], *([*parts[:length], "**"] for length in range(len(parts)))]
    return [f"nestjs {'.'.join(each)}" for each in patterns]
