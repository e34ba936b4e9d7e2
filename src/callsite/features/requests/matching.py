"""Chooses the routes that take a request, as their frameworks would."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar

from callsite.features.requests.findings import Asked
from callsite.features.requests.rows import StoredRoute, StoredSites
from callsite.graph import urls
from callsite.graph.nodes import family_at
from callsite.graph.route_paths import forms_of
from callsite.graph.route_table import ANY_METHOD, Fit, RouteTable, takes_method
from callsite.languages.catalogue import is_test_path
from callsite.models.clients import BROWSER_ROUTERS, FIRST_MATCH_ROUTERS
from callsite.schema.vocabulary import HOLE, Manner, RequestDoubt

T = TypeVar("T")


class Outcome(NamedTuple):
    """What comes of one method and one path."""

    method: str
    path: str
    routes: tuple[int, ...]
    doubt: RequestDoubt | None = None
    """Why there is no route, or why there may be others."""


class Matcher:
    def __init__(self, sites: StoredSites) -> None:
        self._sites = sites
        self._routes = sites.routes()
        self._table = RouteTable((route.route_path, route) for route in self._routes)
        self._fits: dict[str, list[Fit[StoredRoute]]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[StoredRoute]]:
        found = defaultdict(list)
        for route in self._routes:
            if route.name:
                found[route.name].append(route)
        by_id = {route.id: route for route in self._routes}
        for handler, route_id in sorted(set(self._sites.handlers())):
            found[f"#{handler}"].append(by_id[route_id])
        return dict(found)

    def outcomes(self, request: Asked, sender: str) -> list[Outcome]:
        """Returns one for each thing that a request from this file may be.

        Where one of its paths has a route, another that has none is taken to be a branch that does not run.
        """
        found = [self._outcome(method, path, request, sender) for path in request.paths for method in request.methods]
        return [each for each in found if each.routes or _has_holes(each)] if any(e.routes for e in found) else found

    def _outcome(self, method: str, path: str, request: Asked, sender: str) -> Outcome:
        if (named := urls.split_name(path)) is None:
            return self._of_path(method, path, request, sender)
        name, rest = named
        routes = self._named(name)
        if not routes:
            return Outcome(method, path, (), RequestDoubt.UNKNOWN_URL if name == HOLE else RequestDoubt.NO_NAME)
        routes = self._of_application(routes, lambda route: route, request, sender, is_own=True)
        if rest.strip(f"/{HOLE}"):
            return self._of_path(method, _with_holes(routes[0].route_path).rstrip("/") + "/" + rest, request, sender)
        if taking := _preferring_method(routes, lambda route: route, method):
            return Outcome(method, path, tuple(route.id for route in taking))
        # Another route of the same path may take the method.
        return self._of_path(method, _with_holes(routes[0].route_path), request, sender)

    def _named(self, name: str) -> list[StoredRoute]:
        if HOLE not in name:
            return self._by_name.get(name, [])
        start, end = name.partition(HOLE)[0], name.rpartition(HOLE)[2]
        names = [each for each in self._by_name if (start or end) and each.startswith(start) and each.endswith(end)]
        return [route for each in names if not each.startswith("#") for route in self._by_name[each]]

    def _of_path(self, method: str, path: str, request: Asked, sender: str) -> Outcome:
        if urls.is_unknown(path) and path.startswith(HOLE):
            return Outcome(method, HOLE, (), RequestDoubt.UNKNOWN_URL)
        if path not in self._fits:
            self._fits[path] = self._table.fits(path)
        fits = self._of_application(self._fits[path], lambda fit: fit.route, request, sender)
        taking = [fit for fit in fits if takes_method(fit.route.method, method)]
        if not taking:
            return Outcome(method, path, (), RequestDoubt.NO_METHOD if fits else _doubt_of(path))
        chosen = _chosen(taking, method, has_base=path.startswith(HOLE))
        is_sure = all(fit.is_sure for fit in chosen) and not _is_caught(path, chosen)
        doubt = None if is_sure or len(self._table.possible(path)) <= len(fits) else RequestDoubt.UNKNOWN_PART
        return Outcome(method, path, tuple(dict.fromkeys(fit.route.id for fit in chosen)), doubt)

    def _of_application(
        self, found: list[T], route_of: Callable[[T], StoredRoute], request: Asked, sender: str, *, is_own: bool = False
    ) -> list[T]:
        """Keeps those routes that are of the application which is asked, as far as that can be told."""
        is_in_process = request.manner == Manner.IN_PROCESS
        if is_in_process:
            families = (None, family_at(sender))
            found = [each for each in found if family_at(route_of(each).path) in families]
        if len(found) < 2:
            return found
        if request.manner != Manner.LINK:
            found = _preferred(found, lambda each: route_of(each).framework not in BROWSER_ROUTERS)
        home = request.application or sender
        found = _preferred(found, lambda each: route_of(each).path == home or not is_test_path(route_of(each).path))
        if request.application:
            found = _preferred(found, lambda each: route_of(each).path == home)
        if request.application or is_own:
            # Of routes that are alike, the one beside the application is its own.
            nearness = {route_of(each): _shared_folders(route_of(each).path, home) for each in found}
            nearest: dict[tuple[str, str], int] = {}
            for route, shared in nearness.items():
                nearest[route[1:3]] = max(shared, nearest.get(route[1:3], 0))
            found = [each for each in found if nearness[route_of(each)] == nearest[route_of(each)[1:3]]]
        return found


def _has_holes(outcome: Outcome) -> bool:
    return outcome.doubt in (RequestDoubt.UNKNOWN_URL, RequestDoubt.UNKNOWN_PART)


def _doubt_of(path: str) -> RequestDoubt:
    if HOLE in path[1:]:
        return RequestDoubt.UNKNOWN_PART
    return RequestDoubt.UNKNOWN_BASE if path.startswith(HOLE) else RequestDoubt.NO_ROUTE


def _is_caught(path: str, chosen: list[Fit[StoredRoute]]) -> bool:
    """Whether a hole falls to a route that takes any path, though it may as well spell that of another."""
    return HOLE in path[1:] and any(fit.takes_rest or not fit.has_literal for fit in chosen)


def _chosen(fits: list[Fit[StoredRoute]], method: str, *, has_base: bool) -> list[Fit[StoredRoute]]:
    """Returns the fits that come first: by their frameworks' order within a file, and else by being most specific."""
    if len(fits) > 1 and method == ANY_METHOD:
        methods = dict.fromkeys(fit.route.method for fit in fits)
        groups = [[fit for fit in fits if fit.route.method in (each, ANY_METHOD)] for each in methods]
        return [fit for group in groups for fit in _chosen(group, "", has_base=has_base)]
    best = min(fit.ranks for fit in fits)
    alike = _preferred([fit for fit in fits if fit.ranks == best], lambda fit: fit.has_same_end)
    alike = _preferring_method(alike, lambda fit: fit.route, method) or alike
    return list(dict.fromkeys(fit if has_base else _first_declared(fit, fits) for fit in alike))


def _first_declared(fit: Fit[StoredRoute], fits: Iterable[Fit[StoredRoute]]) -> Fit[StoredRoute]:
    """Routes of one file that start alike are taken to be of one router, which may try them in their order."""
    route = fit.route
    if route.framework not in FIRST_MATCH_ROUTERS or not fit.has_same_end:
        return fit
    rivals = [
        each
        for each in fits
        if each.route.path == route.path and each.has_same_end and each.is_sure and each.has_literal
        and not each.takes_rest and each.route.line < route.line
    ]  # fmt: skip
    return min(rivals, key=lambda each: each.route.line, default=fit)


def _preferring_method(found: list[T], route_of: Callable[[T], StoredRoute], method: str) -> list[T]:
    taking = [each for each in found if takes_method(route_of(each).method, method)]
    return _preferred(taking, lambda each: route_of(each).method != "GET") if method == "HEAD" else taking


def _preferred(found: list[T], is_preferred: Callable[[T], bool]) -> list[T]:
    return list(filter(is_preferred, found)) or found


def _shared_folders(path: str, other: str) -> int:
    pairs = zip(path.split("/")[:-1], other.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _with_holes(route_path: str) -> str:
    """Returns a request's path for a route's own."""
    segments = [segment.text if segment.is_literal else HOLE for segment in forms_of(route_path)[0]]
    return re.sub("/+", "/", "/" + "/".join(segments))
