"""Each route's file exports `Route = createFileRoute(id)(options)`, and a generated tree imports it by that name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.expressions import Call, Invocation
from callsite.facts.files import Site
from callsite.models.es_modules import runnable, use_exports
from callsite.models.nextjs.files import HTTP_METHODS
from callsite.models.routes import Route, TracedFile
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows

_NAME = "tanstack-router"
_MAKERS = r".*\.create((Lazy)?FileRoute|RootRoute(WithContext)?)"
_PATHLESS = r"_.*|\(.*\)"


class RouterHooks(Hooks):
    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        if re.fullmatch(_MAKERS, callee):
            use_exports(rows, rows.unit, ["Route"], "is the route that TanStack Router's generated tree imports")


def file_routes(file: TracedFile) -> Iterator[Route]:
    made = [each.value for each in file.unit.definitions if type(each.value) is Call and each.value.arguments]
    options_by_maker = {each.callee: each.arguments[0] for each in made}
    for site in file.calls:
        if site.expr not in options_by_maker:
            continue
        path = _path(file.trace(site.expr).argument(0).text())
        if path is None:
            continue
        options = file.trace(options_by_maker[site.expr])
        on_server = options.key("server").key("handlers")
        handlers = {method: runnable(on_server.key(method).values()) for method in HTTP_METHODS}
        for key in ("component", "loader", "beforeLoad"):
            handlers["GET"] += runnable(options.key(key).values())
        for method, functions in handlers.items():
            if functions or (method == "GET" and not on_server):
                yield Route(_NAME, path, method, functions, site)


def _path(route_id: str) -> str | None:
    """Returns None for a layout that has no path of its own."""
    segments = route_id.split("/")[1:]
    if segments and re.fullmatch(_PATHLESS, segments[-1]):
        return None
    return "/" + "/".join(_spelled(each) for each in segments if each and not re.fullmatch(_PATHLESS, each))


def _spelled(segment: str) -> str:
    return "*" if segment == "$" else re.sub(r"^\$", ":", segment.removesuffix("_"))
