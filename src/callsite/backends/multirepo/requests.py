"""Matches each repository's requests against the routes of all, as if they were folders of one repository."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy

from callsite.features.requests.findings import Asked
from callsite.features.requests.matching import Matcher, Outcome
from callsite.features.requests.rows import StoredRoute, StoredSites
from callsite.graph import urls
from callsite.graph.nodes import Edge
from callsite.graph.request_steps import is_link
from callsite.schema.vocabulary import UNDECIDED, Manner, RequestDoubt, Resolution

_DOUBTS_OF_PATH = (
    None,
    RequestDoubt.NO_ROUTE,
    RequestDoubt.NO_METHOD,
    RequestDoubt.UNKNOWN_BASE,
    RequestDoubt.UNKNOWN_PART,
)
"""What a further route can settle. Any other doubt is of the client or the host, and stays."""


class _AllRoutes(StoredSites):
    """Stands in for one index. It gives no handlers, since a route is known by name only in its own repository."""

    def __init__(self, routes: list[StoredRoute]) -> None:
        self._routes = routes

    def routes(self) -> list[StoredRoute]:
        return self._routes

    def handlers(self) -> list[tuple[int, int]]:
        return []


def joined_requests(requests: Iterable[Edge], routes: list[StoredRoute]) -> list[Edge]:
    """Returns the workspace's requests. Both arguments have its ids, and paths that start with a repository's name."""
    matcher = Matcher(_AllRoutes(routes))
    homes = {route.id: _repository(route.path) for route in routes}
    by_site: dict[tuple[str, int, int], list[Edge]] = {}
    for edge in requests:
        by_site.setdefault(edge.site, []).append(edge)
    return [edge for own in by_site.values() for edge in _of_site(own, matcher, homes)]


def _of_site(own: list[Edge], matcher: Matcher, homes: dict[int, str]) -> list[Edge]:
    """Returns a site's relations, which stay as they are unless another repository takes the request."""
    if not all(map(_may_leave, own)):
        return own
    asked = {edge.detail or "": edge for edge in own}
    outcomes = [(edge, outcome) for edge in asked.values() for outcome in _outcomes(edge, matcher)]
    routes = {route for _, outcome in outcomes for route in outcome.routes}
    if all(homes[route] == _repository(own[0].path) for route in routes):
        return own
    doubts = [edge for edge in own if edge.reason not in _DOUBTS_OF_PATH]
    is_exact = len(routes) == 1 and not doubts and not any(outcome.doubt for _, outcome in outcomes)
    return [*doubts, *(each for edge, outcome in outcomes for each in _relations(edge, outcome, is_exact))]


def _may_leave(request: Edge) -> bool:
    """A test client, a route's name and a link that its own application answers all stay within the repository."""
    if request.manner == Manner.IN_PROCESS or request.reason == RequestDoubt.UNKNOWN_CLIENT:
        return False
    return urls.split_name(request.detail or "") is None and not (is_link(request) and request.reason is None)


def _outcomes(request: Edge, matcher: Matcher) -> list[Outcome]:
    method, _, path = (request.detail or "").partition(" ")
    return matcher.outcomes(Asked((path,), (method,), request.manner or ""), request.path)


def _relations(request: Edge, outcome: Outcome, is_exact: bool) -> Iterator[Edge]:
    for route in outcome.routes:
        edge = copy(request)
        edge.target, edge.reason = route, None
        edge.name = urls.shown(outcome.path) if request.name == UNDECIDED else request.name
        edge.resolution = (Resolution.EXACT if is_exact else Resolution.OVERLOAD).value
        yield edge
    if outcome.doubt:
        edge = copy(request)
        edge.target, edge.name, edge.reason = 0, UNDECIDED, outcome.doubt.value
        yield edge


def _repository(path: str) -> str:
    return path.partition("/")[0]
