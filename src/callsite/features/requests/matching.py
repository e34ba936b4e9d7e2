"""Chooses the routes that take a request, as their frameworks would."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple, TypeVar

from callsite.features.requests.findings import Asked
from callsite.features.requests.route_names import RouteNames
from callsite.features.requests.rows import StoredRoute, StoredSites
from callsite.graph import urls
from callsite.graph.nodes import family_at
from callsite.graph.route_paths import DYNAMIC, forms_of
from callsite.graph.route_table import ANY_METHOD, Fit, RouteTable, takes_method
from callsite.languages.catalogue import is_test_path
from callsite.models.clients import BROWSER_ROUTERS, FIRST_MATCH_ROUTERS, OF_HANDLER, OF_PAGE, PAGE_ROUTERS
from callsite.schema.vocabulary import HOLE, Manner, RequestDoubt

T = TypeVar("T")


class Outcome(NamedTuple):
    """What comes of one method and one path."""

    method: str
    path: str
    routes: tuple[int, ...]
    doubt: RequestDoubt | None = None
    """Why there is no route, or why there may be others."""
    is_certain: bool = True
    """It is false where a route that we cannot see may as well take the request."""


class Matcher:
    def __init__(self, sites: StoredSites) -> None:
        self._routes = sites.routes()
        self._table = RouteTable((route.route_path, route) for route in self._routes)
        self._possible: dict[str, list[StoredRoute]] = {}
        self._names = RouteNames(sites, self._routes)
        self._fits: dict[str, list[Fit[StoredRoute]]] = {}

    def outcomes(self, request: Asked, sender: str) -> list[Outcome]:
        """Returns one for each thing that a request from this file may be.

        Where one of its paths has a route, another that has none is taken to be a branch that does not run.
        """
        # A base that a deployment may set, and that is otherwise empty, says nothing more than the path without it.
        paths = [path for path in request.paths if not (path.startswith(HOLE) and path[1:] in request.paths)]
        found = [self._outcome(method, path, request, sender) for path in paths for method in request.methods]
        if not any(each.routes for each in found):
            return [
                self._outcome(method, path, request, sender) for path in request.paths for method in request.methods
            ]
        return [each for each in found if each.routes or _has_holes(each)]

    def _outcome(self, method: str, path: str, request: Asked, sender: str) -> Outcome:
        if (named := urls.split_name(path)) is None:
            return self._of_path(method, path, request, sender)
        name, rest = named
        routes, is_certain, is_whole = self._names.find(name)
        doubt = None if is_whole else RequestDoubt.UNKNOWN_URL
        if name.startswith((OF_HANDLER, OF_PAGE)):  # an id tells a reader nothing
            paths = {_with_holes(route.route_path) for route in routes}
            path = paths.pop() if len(paths) == 1 and is_whole else HOLE
            doubt = doubt if routes else RequestDoubt.UNKNOWN_URL
        if not routes:
            return Outcome(method, path, (), doubt or RequestDoubt.NO_NAME)
        if name.startswith(HOLE):  # the name is relative to the part of the application that asks
            routes = _preferred(routes, lambda route: route.path == sender)
        routes = self._of_application(routes, lambda route: route, request, sender, is_own=True)
        taking = _preferring_method(routes, lambda route: route, method)
        if taking and not rest.strip(f"/{HOLE}"):
            return Outcome(method, path, tuple(route.id for route in taking), doubt, is_certain)
        # More follows the route's path, or another route of that path may take the method.
        whole = _with_holes(routes[0].route_path)
        found = self._of_path(method, f"{whole.rstrip('/')}/{rest.lstrip('/')}" if rest else whole, request, sender)
        is_certain = is_certain and is_whole and len({route.route_path for route in routes}) == 1
        return found._replace(is_certain=found.is_certain and is_certain)

    def _of_path(self, method: str, path: str, request: Asked, sender: str) -> Outcome:
        if urls.is_unknown(path) and path.startswith(HOLE):
            return Outcome(method, HOLE, (), RequestDoubt.UNKNOWN_URL)
        fits = self._fits_of_pages(path) if request.leads_to_pages else self._fits_of(path, request)
        fits = self._of_application(fits, lambda fit: fit.route, request, sender, is_own=request.leads_to_pages)
        if request.manner != Manner.LINK and not request.leads_to_pages:
            servers = [fit for fit in fits if fit.route.framework not in BROWSER_ROUTERS]
            is_served = any(fit.has_literal for fit in servers)
            fits = servers if is_served else [fit for fit in fits if fit in servers or not fit.takes_rest]
        fits = [fit for fit in fits if not (request.is_literal and any(fit.ranks))]
        taking = [fit for fit in fits if takes_method(fit.route.method, method)]
        if not taking:
            return Outcome(method, path, (), RequestDoubt.NO_METHOD if fits else _doubt_of(path))
        chosen = _chosen(taking, method, has_base=path.startswith(HOLE))
        is_sure = all(fit.is_sure for fit in chosen) and not _is_caught(path, chosen)
        doubt = None if is_sure or not self._has_others(path, method, fits) else RequestDoubt.UNKNOWN_PART
        is_certain = all(_is_certain(fit, request, sender) for fit in chosen)
        if request.manner == Manner.SENT and path.startswith(HOLE):
            is_certain = is_certain and not any(_may_be_third_party(fit, sender) for fit in chosen)
        return Outcome(method, path, tuple(dict.fromkeys(fit.route.id for fit in chosen)), doubt, is_certain)

    def _fits_of(self, path: str, request: Asked | None = None) -> list[Fit[StoredRoute]]:
        if path not in self._fits:
            self._fits[path] = self._table.fits(path)
        fits = self._fits[path]
        if path.startswith(HOLE) and (request is None or request.manner == Manner.LINK or not fits):
            return fits + self._table.fits_below_parameters(path)
        return fits

    def _fits_of_pages(self, path: str) -> list[Fit[StoredRoute]]:
        """A router's own links leave out its base, which all of its routes then start with."""
        for base in ("", *self._bases_of_pages) if path.startswith("/") else ("",):
            if fits := [fit for fit in self._fits_of(base + path) if fit.route.framework in PAGE_ROUTERS]:
                return fits
        return []

    @cached_property
    def _bases_of_pages(self) -> list[str]:
        bases = []
        for framework in sorted(PAGE_ROUTERS):
            paths = [route.route_path.split("/")[1:] for route in self._routes if route.framework == framework]
            columns = zip(*paths, strict=False) if len(paths) > 1 else ()
            shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
            bases += ["/" + "/".join(shared[:count]) for count in range(1, len(shared) + 1)]
        return bases

    def _has_others(self, path: str, method: str, fits: list[Fit[StoredRoute]]) -> bool:
        """Whether other text in the holes would lead to a route that is not among these."""
        if path not in self._possible:
            self._possible[path] = self._table.possible(path)
        known = {fit.route for fit in fits}
        return any(route not in known and takes_method(route.method, method) for route in self._possible[path])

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
        home = request.application or sender
        if request.application:
            folder = home[: home.rfind("/") + 1]
            found = _preferred(found, lambda each: route_of(each).path.startswith(folder))
            at_home = {route_of(each).route_path for each in found if route_of(each).path == home}
            found = [each for each in found if route_of(each).path == home or route_of(each).route_path not in at_home]
        if request.application or is_own:
            # Of routes that are alike, the one beside the application is its own.
            nearness = {route_of(each): _shared_folders(route_of(each).path, home) for each in found}
            nearest: dict[tuple[str, str], int] = {}
            for route, shared in nearness.items():
                nearest[route[1:3]] = max(shared, nearest.get(route[1:3], 0))
            found = [each for each in found if nearness[route_of(each)] == nearest[route_of(each)[1:3]]]
        return found


def _is_certain(fit: Fit[StoredRoute], request: Asked, sender: str) -> bool:
    """The routes that a test declares are not read, so an application that it makes may have its own."""
    route, application = fit.route, request.application
    if DYNAMIC in route.route_path and not fit.has_literal:
        return False
    is_in_browser = request.manner == Manner.LINK or request.leads_to_pages or is_test_path(sender)
    if route.framework in BROWSER_ROUTERS and not is_in_browser:
        return False
    is_apart = "/" in application and "/" in route.path and not _shared_folders(application, route.path)
    return not (application and (is_test_path(application) or is_apart))


def _may_be_third_party(fit: Fit[StoredRoute], sender: str) -> bool:
    """A server's own code that asks an unknown base for the end of a route's path more likely asks another service."""
    route = fit.route
    is_server = family_at(sender) == family_at(route.path) and route.framework not in PAGE_ROUTERS
    is_beside = _shared_folders(sender, route.path) > 0 and not is_test_path(sender)
    return is_server and is_beside and len(fit.ranks) < route.route_path.rstrip("/").count("/")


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
        if each.route.path == route.path and each.has_same_end and each.is_sure and each.is_proved and each.has_literal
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
