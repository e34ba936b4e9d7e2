"""Modules hold controllers, and `RouterModule` gives a module a path that comes before all of theirs."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE, Body
from callsite.models.routes import Mount
from callsite.models.script_literals import Source
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Outside

MAX_NESTING = 8


def mounts_in(w: World, unit: Unit, body: Body) -> Iterator[Mount]:
    for site in body.sites:
        if (call := site.call) is None or site.name not in ("Module", "register"):
            continue
        w.memo.spent = 0
        made = Source(w, unit, call)
        called = [each.name for each in made.at(call.callee).values() if type(each) is Outside]
        if "@nestjs/common.Module" in called:
            for controller in made.argument(0).entry("controllers").items():
                yield from (Mount(cls, parent=unit.symbol(site.enclosing)) for cls in controller.classes())
        elif "@nestjs/core.RouterModule.register" in called:
            yield from _paths(made.argument(0), "", MAX_NESTING)


def _paths(routes: Source, above: str, depth: int) -> Iterator[Mount]:
    """A child is a route like its parent, or else just a module."""
    for route in routes.items() if depth else ():
        written = route.entry("path")
        own = "" if written.is_null else written.text()
        path = f"{above}/{HOLE if own is None else own.strip('/')}".rstrip("/")
        yield from (Mount(module, path) for module in route.entry("module").classes() or route.classes())
        yield from _paths(route.entry("children"), path, depth - 1)
