"""Routes that are written in code: objects that a router is given, and `<Route>` elements, whose props are the same."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from callsite.facts.files import HOLE, Site
from callsite.languages.catalogue import is_test_path
from callsite.models.es_modules import runnable
from callsite.models.npm_packages import package_folder
from callsite.models.react_router.route_modules import NAME, joined
from callsite.models.routes import MAX_DEPTH, Mount, Route, Traced, TracedFile
from callsite.resolve import calls, evaluation
from callsite.resolve.units import Symbol
from callsite.resolve.values import Ref, Values

_ON_GET = ("Component", "component", "render", "loader")
_START = attrgetter("start")


class _Outer(NamedTuple):
    """A router or a route that has elements inside it."""

    end: int
    basename: str | None
    path: str


def object_routes(file: TracedFile) -> Iterator[Route | Mount]:
    reader = _Reader(file)
    for site in file.calls:
        call = file.trace(site.expr)
        name = call.callee_name().rpartition(".")[2]
        if name == "useRoutes":
            yield from _under(file, None, reader.of_objects(call.argument(0), "/", site, MAX_DEPTH))
        elif (basename := _basename(call)) is not None:
            if name.startswith("create"):
                yield from _under(file, basename, reader.of_objects(call.argument(0), "/", site, MAX_DEPTH))
            if "Memory" not in name and not is_test_path(file.unit.path):
                yield Mount(_group(file), basename)


def element_routes(file: TracedFile) -> Iterator[Route]:
    reader = _Reader(file)
    around: list[_Outer] = []
    for site in sorted(file.calls, key=_START):
        while around and around[-1].end <= site.start:
            around.pop()
        outer = around[-1] if around else _Outer(0, None, "/")
        element = file.trace(site.expr)
        if element.callee_name().endswith(".Route"):
            props = element.argument(0)
            path = _path(props, outer.path)
            around.append(_Outer(site.end, outer.basename, path))
            yield from _under(file, outer.basename, reader.of_route(props, path, site))
        elif (basename := _basename(element)) is not None:
            around.append(_Outer(site.end, basename, "/"))


def _basename(call: Traced) -> str | None:
    """Returns what a router puts before its routes, or None if this is no router. A build's setting counts as none."""
    name = call.callee_name().rpartition(".")[2]
    if not name.endswith("Router"):
        return None
    written = call.argument(1 if name.startswith("create") else 0).key("basename").text()
    return "" if HOLE in written else written.rstrip("/")


def _under(file: TracedFile, basename: str | None, routes: Iterator[Route]) -> Iterator[Route]:
    """Routes that are not written inside a router take the basename of the routers of their package."""
    for route in routes:
        yield route._replace(group=_group(file)) if basename is None else route._replace(path=basename + route.path)


def _group(file: TracedFile) -> str:
    return f"{NAME} {package_folder(file.w, file.unit.folder) or ''}"


def _path(route: Traced, parent: str) -> str:
    return joined(parent, route.key("path").text()) if route.key("path") else parent


class _Reader:
    def __init__(self, file: TracedFile) -> None:
        self._file, self._w = file, file.w
        self._calls = sorted((site for site in file.body.sites if site.call), key=_START)

    def of_objects(self, routes: Traced, parent: str, router: Site, depth: int) -> Iterator[Route]:
        for route in routes.items() if depth else ():
            path = _path(route, parent)
            yield from self.of_route(route, path, self._file.site_of(route.key("element")) or router)
            yield from self.of_objects(route.key("children"), path, router, depth - 1)

    def of_route(self, route: Traced, path: str, site: Site) -> Iterator[Route]:
        """A route with neither a path nor `index` is only a layout."""
        if not (route.key("path") or route.key("index")):
            return
        element, loaded = route.key("element"), self._loaded(route.key("lazy"))
        on_get = [*self._rendered(element), *self._functions(route, loaded, _ON_GET)]
        if on_get or element:
            yield Route(NAME, path, "GET", on_get, site)
        if actions := self._functions(route, loaded, ("action",)):
            yield Route(NAME, path, "POST", actions, site)

    def _functions(self, route: Traced, loaded: Values, keys: tuple[str, ...]) -> list[Symbol]:
        found = [each for key in keys for each in runnable(route.key(key).values())]
        for key in keys if loaded else ():
            found += runnable(evaluation.member_values(self._w, self._file.unit, loaded, key))
        return found

    def _loaded(self, lazy: Traced) -> Values:
        """Returns the module or the object that a route's `lazy` gives."""
        w, unit = self._w, self._file.unit
        loaders = tuple(each for each in lazy.values() if type(each) is Ref)
        return evaluation.awaited(w, unit, calls.result(w, loaders, calls.Arguments.of(w, unit))) if loaders else ()

    def _rendered(self, element: Traced) -> list[Symbol]:
        """Returns an element's component, and those of the elements inside it, as in `<Guard><Page /></Guard>`."""
        found = runnable(element.callees())
        if (site := self._file.site_of(element)) is not None:
            first = bisect_right(self._calls, site.start, key=_START)
            for inner in self._calls[first : bisect_left(self._calls, site.end, key=_START)]:
                if inner.name[:1].isupper():
                    found += runnable(self._file.trace(inner.expr).callees())
        return list(dict.fromkeys(found))
