"""Joins the places where a component emits an event to the handlers that its parents' templates give for it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from operator import attrgetter

from callsite.facts.expressions import First
from callsite.facts.files import Site, Use
from callsite.models.script_literals import Source, functions_in
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.values import project_symbols

_START = attrgetter("name_start")


def add_events(rows: ModelRows) -> None:
    """The lowering writes an event as a `First` of its spellings. To emit it is to write it, and to listen to read."""
    events = [site for site in rows.body.sites if type(site.expr) is First]
    sites = sorted(rows.body.sites, key=_START) if events else []
    for site in events:
        rows.w.memo.spent = 0
        for event in project_symbols(Source(rows.w, rows.unit, site.expr).named()):
            channel = f"vue {event.id}"
            if site.use == Use.WRITE:
                rows.send(channel, site)
            else:
                inside = sites[
                    bisect_right(sites, site.name_start, key=_START) : bisect_left(sites, site.end, key=_START)
                ]
                _subscribe(rows, channel, inside)


def _subscribe(rows: ModelRows, channel: str, handler: list[Site]) -> None:
    for site in handler:
        named = Source(rows.w, rows.unit, site.call.callee if site.call else site.expr).named()
        for function in functions_in(named):
            rows.subscribe(channel, function)
