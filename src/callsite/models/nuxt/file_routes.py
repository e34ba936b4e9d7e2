"""The routes that files are by their place: pages, and the server's handlers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import HOLE, Body
from callsite.languages.folders import join
from callsite.models.nuxt.layers import default_exports, inside, layer_of
from callsite.models.patterns import ANY_METHOD
from callsite.models.routes import Route
from callsite.models.script_literals import Source, functions_in
from callsite.resolve.units import Symbol, Unit, World

_PAGE = re.compile(r"(?P<path>.*?)(?:\.client|\.server)?\.\w+")
_HANDLER = re.compile(r"(?P<path>.*?)(?:\.(?P<method>get|post|put|patch|delete|head|options))?(?:\.dev|\.prod)?\.\w+")
_PARAMETER = re.compile(r"\[\[(?P<optional>\w+)\]\]|\[\.\.\.(?P<rest>\w*)\]|\[(?P<one>[\w-]+)\]")


def routes_in(w: World, unit: Unit, body: Body) -> Iterator[Route]:
    if (layer := layer_of(w, unit)) is None or not (exports := default_exports(w, unit)):
        return
    base = (layer.config.entry("app").entry("baseURL").text() or "").rstrip("/")
    if page := _PAGE.fullmatch(inside(unit.path, join(layer.source, "pages")) or ""):
        for path in _page_paths(w, unit, body, _path(page["path"])):
            yield Route("nuxt", base + path, "GET", [*exports, unit.symbol(0)])
    for server in layer.servers:
        for folder, prefix in (("api", "api/"), ("routes", "")):
            if file := _HANDLER.fullmatch(inside(unit.path, join(server, folder)) or ""):
                handlers = [*exports, *(each for made in exports for each in _wrapped(w, made))]
                method = (file["method"] or ANY_METHOD).upper()
                yield Route("nuxt", base + _path(prefix + file["path"]), method, handlers)


def _page_paths(w: World, unit: Unit, body: Body, by_place: str) -> list[str]:
    """Returns a page's path and its aliases. `definePageMeta` may give them, whole or from the page's parent."""
    call = next((site.call for site in body.sites if site.call and site.name == "definePageMeta"), x.NOTHING)
    meta = Source(w, unit, call).argument(0)
    own = by_place if meta.entry("path").is_null else meta.entry("path").text() or f"/{HOLE}"
    parent = by_place.rpartition("/")[0]
    return [path if path.startswith("/") else f"{parent}/{path}" for path in (own, *meta.entry("alias").texts())]


def _wrapped(w: World, exported: Symbol) -> list[Symbol]:
    """Returns the function in `defineEventHandler(handler)`, or in a like call, unless it is a part of the export."""
    made = Source(w, exported.unit, exported.definition.value or x.NOTHING)
    if exported.is_function or type(made.expr) is not x.Call:
        return []
    given = made.argument(0)
    return [
        each for each in functions_in(given.values() + given.entry("handler").values()) if each.parent is not exported
    ]


def _path(written: str) -> str:
    """A folder in parentheses only groups its files."""
    segments = [each for each in written.split("/") if not re.fullmatch(r"\(.*\)", each)]
    return "/" + _PARAMETER.sub(_parameter, "/".join(segments[:-1] if segments[-1:] == ["index"] else segments))


def _parameter(found: re.Match[str]) -> str:
    if found["rest"] is not None:
        return f"*{found['rest']}"
    return f":{found['one']}" if found["one"] else f":{found['optional']}?"
