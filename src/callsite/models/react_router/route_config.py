"""The routes that `routes.ts` lists, with `route`, `index`, `layout` and `prefix`."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.expressions import Want
from callsite.models.es_modules import DEFAULT
from callsite.models.react_router.route_modules import FILE_ARGUMENTS, joined, module_routes, route_module
from callsite.models.routes import MAX_DEPTH, Route, Traced, TracedFile
from callsite.resolve import modules
from callsite.resolve.values import Ref


def configured_routes(file: TracedFile) -> Iterator[Route]:
    if file.unit.path.rpartition("/")[2].partition(".")[0] == "routes":
        for config in modules.in_file(file.w, file.unit, DEFAULT, Want.VALUE, False):
            if type(config) is Ref and config.symbol.unit is file.unit and config.symbol.definition.value:
                yield from _listed(file, file.trace(config.symbol.definition.value), "/", MAX_DEPTH)


def _listed(file: TracedFile, entries: Traced, parent: str, depth: int) -> Iterator[Route]:
    for entry in entries.items() if depth else ():
        module, _, name = entry.callee_name().rpartition(".")
        if module != "@react-router/dev/routes":
            continue
        path = joined(parent, entry.argument(0).text().lstrip("/")) if name in ("route", "prefix") else parent
        if name in ("route", "index"):
            unit = route_module(file.w, file.unit, entry.argument(FILE_ARGUMENTS[name]).text())
            if unit is not None:
                yield from module_routes(file.w, unit, path, file.site_of(entry))
        yield from _listed(file, entry.argument(-1), path, depth - 1)
