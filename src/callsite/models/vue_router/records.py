"""The records that a router is made from: a tree of paths, each with the components that it shows."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE, Site
from callsite.models.es_modules import DEFAULT, exported
from callsite.models.routes import MAX_DEPTH, Route, Traced, TracedFile
from callsite.models.vue.components import default_exports_of
from callsite.resolve.units import Symbol
from callsite.resolve.values import Instance, project_symbols


def routes_of_calls(file: TracedFile) -> Iterator[Route]:
    for site in file.calls:
        options = file.trace(site.expr).argument(0)
        base = (options.key("base") or options.key("history").argument(0)).text()
        # A base that a build sets is most often the root.
        yield from _routes(file, options.key("routes"), "" if HOLE in base else base.rstrip("/"), "", site, MAX_DEPTH)


def _routes(file: TracedFile, records: Traced, base: str, above: str, site: Site, depth: int) -> Iterator[Route]:
    """A path that starts with a slash is not inside its parent's."""
    for record in records.items() if depth else ():
        parts = [each.text() for key in ("path", "alias") for each in record.key(key).items()]
        for path in (part if part.startswith("/") else f"{above.rstrip('/')}/{part}" for part in parts):
            if components := _components(file, record):
                yield Route("vue-router", base + path, "GET", components, site)
            yield from _routes(file, record.key("children"), base, path, site, depth - 1)


def _components(file: TracedFile, record: Traced) -> list[Symbol]:
    w, views = file.w, record.key("components")
    names = [name for each in views.values() if type(each) is Instance for name in w.member_names(each.cls)]
    found: list[Symbol] = []
    for shown in (each.values() for each in (record.key("component"), *map(views.key, names))):
        found += project_symbols(default_exports_of(w, file.unit, shown) or shown)
        for options in (each.cls for each in shown if type(each) is Instance):
            found += exported(w, options.unit, DEFAULT) if options.unit.path.endswith(".vue") else ()
    return found
