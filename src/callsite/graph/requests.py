"""The requests that were joined to no route for certain, and the routes that each may reach."""

from __future__ import annotations

import re

from callsite.graph import urls
from callsite.graph.nodes import REQUEST_RELATIONS
from callsite.graph.route_table import RouteTable, takes_method
from callsite.schema.vocabulary import HOLE, UNDECIDED, Manner, RequestDoubt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeVar

    from callsite.graph.reads import Edge, Node, Reads

    T = TypeVar("T")


def all_undecided_requests(reads: Reads) -> list[Edge]:
    """Returns them in the order of their sites. Each has a `reason`, a `manner`, and `METHOD path` as its `detail`."""
    edges = reads.relations_named([UNDECIDED], REQUEST_RELATIONS)
    return sorted(edges, key=lambda edge: (edge.site, edge.detail or ""))


def undecided_requests(reads: Reads, routes: Iterable[Node]) -> list[tuple[Edge, list[Node]]]:
    """Returns each undecided request that may reach any of these routes, with those that it may reach."""
    listed = [route for route in routes if route.kind == "route"]
    if not listed:
        return []
    table = RouteTable((route.name.partition(" ")[2], route) for route in listed)
    edges = all_undecided_requests(reads)
    senders = reads.objects(edge.source for edge in edges if edge.manner == Manner.IN_PROCESS)
    known: dict[object, list[Node]] = {}
    found = []
    for edge in edges:
        sender = senders.get(edge.source) if edge.manner == Manner.IN_PROCESS else None
        key = edge.detail, edge.reason, sender and (sender.family, reads.repository_of(sender))
        if key not in known:
            reached = _within_reach(table, listed, edge)
            reached = [route for route in reached if sender is None or _may_share_process(reads, sender, route)]
            known[key] = sorted(reached, key=lambda route: route.order)
        if known[key]:
            found.append((edge, known[key]))
    return found


def _may_share_process(reads: Reads, source: Node, route: Node) -> bool:
    if reads.repository_of(source) != reads.repository_of(route):
        return False
    return source.family is None or route.family in (None, source.family)


def _within_reach(table: RouteTable[Node], routes: list[Node], request: Edge) -> list[Node]:
    method, _, path = (request.detail or "").partition(" ")
    if urls.split_name(path):
        found = [] if request.reason == RequestDoubt.NO_NAME else routes
    elif request.reason == RequestDoubt.NO_ROUTE:
        found = behind_prefix(table, path)
    else:
        found = table.possible(path) or behind_prefix(table, path)
    is_any_method = request.reason == RequestDoubt.NO_METHOD
    return [route for route in found if is_any_method or takes_method(route.name.partition(" ")[0], method)]


def behind_prefix(table: RouteTable[T], path: str) -> list[T]:
    """A proxy, a middleware or a setting may take a prefix off a path, or put one before it."""
    endings = [path[slash.start() :] for slash in re.finditer("/", path)]
    fits = table.fits(HOLE + endings[0]) if endings else []
    fits += [fit for ending in endings[1:] for fit in table.fits(ending) if fit.has_literal]
    return list(dict.fromkeys(fit.route for fit in fits))
