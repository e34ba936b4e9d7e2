"""Who requests a route. Each request of the project is this route's, undecided, or another route's."""

from __future__ import annotations

from callsite.graph import urls
from callsite.graph.nodes import REQUEST_RELATIONS
from callsite.graph.occurrence_kinds import OccurrenceKind
from callsite.graph.request_steps import is_link, requesters
from callsite.graph.requests import all_undecided_requests
from callsite.graph.route_paths import forms_of
from callsite.graph.route_table import RouteTable
from callsite.graph.sites import cap, in_order, listing, open_rows, site_rows
from callsite.graph.steps import Stepper
from callsite.graph.unread import absent_files
from callsite.languages.catalogue import is_test_path
from callsite.schema.vocabulary import HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.queries.uses.results import Mention, Requested, Uses

MAX_CALL_LINES = 20
OPEN_TO_CLIENTS = "is a route, so clients outside the repository may request it"


class Requests:
    """The requests of some routes, one for each site, production code first."""

    def __init__(self, reads: Reads, routes: Sequence[Node], floor: str, *, links: bool, no_tests: bool) -> None:
        """Without `links`, the links and redirects are only counted."""
        stepper = Stepper(reads, floor)
        steps = sorted(requesters(stepper, routes, links=True), key=lambda step: not is_link(step.edge))
        joined = {step.edge.site: step.edge for step in steps}
        self.sites = joined.keys() | stepper.undecided.keys()
        wanted = [
            [edge for edge in edges.values() if links or not is_link(edge)] for edges in (joined, stepper.undecided)
        ]
        self.joined, self.undecided = (in_order(reads, edges, no_tests=no_tests) for edges in wanted)
        self.links = len(self.sites) - sum(map(len, wanted))
        self.tests_left_out = sum(map(len, wanted)) - len(self.joined) - len(self.undecided)


def route_uses(
    reads: Reads, routes: Sequence[Node], *, calls_only: bool, floor: str, limit: int | None, no_tests: bool
) -> Uses:
    reads.prepare("requests")
    found = Requests(reads, routes, floor, links=not calls_only, no_tests=no_tests)
    all_routes = reads.objects_of_kind("route")
    every = reads.relations_to([route.id for route in all_routes], REQUEST_RELATIONS) + all_undecided_requests(reads)
    all_text = _mentions(reads, routes, every, {(route.path, route.line) for route in all_routes})
    text = [row for row in all_text if not (no_tests and row["test"])]
    return {
        "symbol": routes[0].described(),
        "names": [],
        "overrides": [],
        "overridden_by": [],
        "results": site_rows(reads, found.joined[: cap(limit)]),
        **listing(len(found.joined), limit, len(found.undecided), len(found.undecided), len(text)),
        "tests_left_out": found.tests_left_out + len(all_text) - len(text),
        "undecided": open_rows(reads, found.undecided[: cap(limit)]),
        "undecided_total": len(found.undecided),
        "not_calls": found.links,
        "passed": [],
        "others": len({edge.site for edge in every} - found.sites),
        "others_by_target": [],
        "text": text[: cap(limit)],
        "text_total": len(text),
        "unread": absent_files(reads),
        "may_be_live": [OPEN_TO_CLIENTS],
        "exposures": [],
        "requested": None,
        "sections": [],
    }


def handled_requests(reads: Reads, routes: Sequence[Node], floor: str, limit: int | None, no_tests: bool) -> Requested:
    """Returns what the answer about a handler says of the requests of its routes."""
    found = Requests(reads, routes, floor, links=False, no_tests=no_tests)
    return {
        "routes": [route.described() for route in sorted(routes, key=lambda route: route.order)],
        "results": site_rows(reads, found.joined[: cap(limit)]),
        "total": len(found.joined),
        "undecided_total": len(found.undecided),
        "links": found.links,
    }


def _mentions(
    reads: Reads, routes: Sequence[Node], requests: list[Edge], declarations: Collection[tuple[str, int]]
) -> list[Mention]:
    """Returns the strings that spell a route's path outside any request, as for a client that has no model."""
    by_file: dict[str, set[tuple[int, int]]] = {}
    for request in requests:
        by_file.setdefault(request.path, set()).add((request.line, request.column))
    paths = [route.name.partition(" ")[2] for route in routes]
    words = {
        max((segment.text for segment in form if segment.is_literal), key=len, default="")
        for path in paths
        for form in forms_of(path)
    } - {""}
    table = RouteTable((path, path) for path in paths)
    rows: list[Mention] = []
    for path, line, text in sorted(reads.strings(sorted(words))) if words else ():
        is_url = text.startswith(("/", f"{HOLE}/")) or urls.is_absolute(text)
        if not is_url or (path, line) in declarations:
            continue
        if table.fits(urls.path_of(text, is_any_host_ours=True) or "") and not any(
            _is_in_call(reads, path, start, line) for start in by_file.get(path, ())
        ):
            column = max(reads.line(path, line).find(text.strip(HOLE).partition(HOLE)[0]), 0) + 1
            rows.append(
                {
                    "path": path,
                    "line": line,
                    "column": column,
                    "name": urls.shown(text),
                    "kind": OccurrenceKind.NAME_STRING.value,
                    "source": reads.source(path, line, column),
                    "test": is_test_path(path),
                }
            )
    return sorted(rows, key=lambda row: row["test"])


def _is_in_call(reads: Reads, path: str, start: tuple[int, int], line: int) -> bool:
    """Whether the call that starts at a line and a column still has its arguments open on another line."""
    first, column = start
    if not first <= line <= first + MAX_CALL_LINES:
        return False
    depth = 0
    for number in range(first, line):
        text = reads.line(path, number)[column - 1 if number == first else 0 :]
        depth += text.count("(") - text.count(")")
        if depth <= 0:
            return False
    return True
