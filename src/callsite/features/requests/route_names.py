"""Finds the routes that a request names: by their own name, by their handler, or by the page that they render."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from callsite.features.requests.rows import StoredRoute, StoredSites
from callsite.graph.route_paths import DYNAMIC
from callsite.models.clients import OF_HANDLER, OF_PAGE
from callsite.schema.vocabulary import HOLE

MAX_RENDERERS = 400
"""How many templates and functions are searched for the routes that show a page."""
_SEPARATOR = re.compile(r"[:/.]")


class Named(NamedTuple):
    routes: list[StoredRoute]
    is_certain: bool = True
    """Whether they are known to have the name."""
    is_whole: bool = True
    """It is false if any other route may have it too."""


class RouteNames:
    def __init__(self, sites: StoredSites, routes: list[StoredRoute]) -> None:
        self._sites, self._routes = sites, routes
        self._known: dict[str, Named] = {}

    def find(self, name: str) -> Named:
        if name not in self._known:
            self._known[name] = self._find(name)
        return self._known[name]

    def _find(self, name: str) -> Named:
        if handler := re.fullmatch(rf"{OF_HANDLER}(-?\d+)", name):
            return Named(self._by_handler.get(int(handler[1]), []))
        if page := re.fullmatch(rf"{OF_PAGE}(-?\d+) ?(.*)", name):
            is_scripted = page[2] and self._sites.has_script_that_aims(page[2])
            return Named([], is_whole=False) if is_scripted else self._showing(int(page[1]))
        if name in self._by_name:
            return Named(self._by_name[name])
        if HOLE in name:
            before = "." if name.startswith(HOLE) else ""  # a relative name may be in no namespace at all
            alike = [each for each in self._by_name if name.strip(HOLE) and _is_framed(before + each, name, HOLE)]
        else:
            alike = [each for each in self._computed_names if _is_framed(name, each, DYNAMIC)]
        if alike:
            return Named([route for each in alike for route in self._by_name[each]], HOLE in name)
        routes = self._in_other_namespaces(name)
        return Named(routes, is_certain=False, is_whole=bool(routes) or HOLE not in name)

    def _in_other_namespaces(self, name: str) -> list[StoredRoute]:
        """A namespace may go by several names, or be given by code that was not followed.

        So a route of the same last name counts if its own namespaces, or the path of its file, have one of these.
        """
        *namespaces, last = _SEPARATOR.split(name)
        shared = {
            route: len(set(namespaces).intersection(_SEPARATOR.split(f"{route.name}/{route.path}")))
            for route in self._by_last_name.get(last, ())
        }
        most = max(shared.values(), default=0)
        return [route for route, count in shared.items() if count == most > 0]

    def _showing(self, page: int) -> Named:
        """Goes from a template to those that include it and to what renders them, as far as the handlers of routes."""
        routes: dict[StoredRoute, None] = {}
        is_certain = is_whole = True
        users = [page]
        for each in users:
            routes |= dict.fromkeys(self._by_handler.get(each, ()))
            callers = self._sites.callers_of(each)
            is_whole &= bool(callers) or each in self._by_handler
            is_certain &= all(callers.values())
            users += [caller for caller in callers if caller not in users]
            if len(users) > MAX_RENDERERS:
                return Named([], is_whole=False)
        return Named(list(routes), is_certain, is_whole)

    @cached_property
    def _by_name(self) -> dict[str, list[StoredRoute]]:
        found = defaultdict(list)
        for route in self._routes:
            if route.name:
                found[route.name].append(route)
        return dict(found)

    @cached_property
    def _by_last_name(self) -> dict[str, list[StoredRoute]]:
        found = defaultdict[str, list[StoredRoute]](list)
        for name, routes in self._by_name.items():
            found[_SEPARATOR.split(name)[-1]] += routes
        return dict(found)

    @cached_property
    def _computed_names(self) -> list[str]:
        return [name for name in self._by_name if DYNAMIC in name and name != DYNAMIC]

    @cached_property
    def _by_handler(self) -> dict[int, list[StoredRoute]]:
        found, by_id = defaultdict(list), {route.id: route for route in self._routes}
        for handler, route_id in sorted(set(self._sites.handlers())):
            found[handler].append(by_id[route_id])
        return dict(found)


def _is_framed(text: str, pattern: str, hole: str) -> bool:
    return text.startswith(pattern.partition(hole)[0]) and text.endswith(pattern.rpartition(hole)[2])
