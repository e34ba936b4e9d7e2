"""The requests and links that a route took before a change, and that none takes now."""

from __future__ import annotations

from callsite.graph.nodes import REQUEST_RELATIONS, Node
from callsite.graph.reads import Reads
from callsite.graph.requests import all_undecided_requests
from callsite.graph.results import OpenSite
from callsite.graph.sites import in_order, open_rows
from callsite.schema.vocabulary import RequestDoubt

_UNMATCHED = (
    RequestDoubt.NO_ROUTE,
    RequestDoubt.NO_METHOD,
    RequestDoubt.NO_NAME,
    RequestDoubt.UNKNOWN_BASE,
    RequestDoubt.UNKNOWN_PART,
)


def lost_requests(before: Reads, after: Reads, place: Node) -> list[OpenSite]:
    """Returns those whose route was declared in this file or folder. A request is known by its holder and its URL."""
    unmatched = [edge for edge in all_undecided_requests(after) if edge.reason in _UNMATCHED]
    holders = {edge.source for edge in unmatched}
    then, now = _routes_of(before, holders), _routes_of(after, holders)
    routes = before.objects(route for request, route in then.items() if request not in now)
    lost = {}
    for edge in unmatched:
        route = routes.get(then.get((edge.source, edge.detail), 0))
        is_here = route and (not place.path or f"{route.path}/".startswith(f"{place.path}/"))
        if route and is_here and (edge.source, edge.detail) not in now:
            lost[edge.path, edge.line, route] = edge.doubted(f"{route.selector} no longer takes it")
    return open_rows(after, in_order(after, lost.values()))


def _routes_of(reads: Reads, holders: set[int]) -> dict[tuple[int, str | None], int]:
    edges = sorted(reads.relations_from(holders, REQUEST_RELATIONS), key=lambda edge: edge.target)
    return {(edge.source, edge.detail): edge.target for edge in edges if not edge.reason}
