"""The procedures of the application's router, as routes. A query is a GET of its dotted path, and a mutation a POST."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.definitions import Kind
from callsite.facts.files import Body, Site
from callsite.models.routes import Mount, Route
from callsite.models.script_literals import Source
from callsite.models.trpc import routers
from callsite.models.trpc.names import ADAPTERS
from callsite.resolve import evaluation
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Instance, Outside, Ref

_BY_PLACE = re.compile(r"(?:.*/)?(?:pages|server)(/api/.*)/\[[^/]*")
"""The file of an adapter whose endpoint is the file's folder."""


def routes_in(w: World, unit: Unit, body: Body) -> Iterator[Route | Mount]:
    """The application's router is the one whose type is given a name for its clients, or that an adapter serves."""
    for router in _typed_routers(w, unit):
        yield from _routes(w, unit, router, None)
    for site in body.sites:
        if site.call is not None and site.name in ADAPTERS:
            yield from _served(Source(w, unit, site.call).argument(0), site)


def _typed_routers(w: World, unit: Unit) -> list[Outside]:
    aliases = [each for each in w.all_own_members(unit.symbol(0)) if each.kind == Kind.TYPE]
    values = dict.fromkeys(value for alias in aliases for value in evaluation.held_by(w, alias))
    return [each for each in values if type(each) is Outside and routers.is_router(each)]


def _served(options: Source, site: Site) -> Iterator[Route | Mount]:
    w, given = options.w, options.entry("router")
    placed = _BY_PLACE.fullmatch(options.unit.path)
    endpoint = options.entry("endpoint").text() or options.entry("basePath").text() or (placed[1] if placed else "")
    homes = [each.symbol.unit for each in given.named() if type(each) is Ref]
    for router in given.values():
        if type(router) is Outside and routers.is_router(router):
            yield Mount(_group(router), endpoint)
            if not any(router in _typed_routers(w, home) for home in homes):
                yield from _routes(w, options.unit, router, site)


def _group(router: Outside) -> str:
    return " ".join(["trpc", *(repr(each.cls) for each in router.arguments[0] if type(each) is Instance)])


def _routes(w: World, unit: Unit, router: Outside, site: Site | None) -> Iterator[Route]:
    for path, procedure, key in routers.walk(w, unit, router):
        method = "POST" if routers.PROCEDURES[procedure.name] == "mutation" else "GET"
        yield Route("trpc", f"/{path}", method, routers.declarations(w, key), site, group=_group(router))
