"""The steps across a request: from a client's call to the route that takes it, and back."""

from __future__ import annotations

from callsite.graph import urls
from callsite.graph.nodes import REQUEST_RELATIONS, Edge, reaches
from callsite.graph.steps import Step
from callsite.schema.vocabulary import Manner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from callsite.graph.reads import Node
    from callsite.graph.steps import Stepper

_READING = ("GET ", "HEAD ", "ANY ")


def is_form(request: Edge) -> bool:
    """Whether a person sends it, in order to change something."""
    return request.manner == Manner.LINK and not (request.detail or "").startswith(_READING)


def is_link(request: Edge) -> bool:
    """Whether it only points at its route. The code that holds a link or a redirect never sees the route's answer."""
    return request.manner in (Manner.LINK, Manner.REDIRECT) and not is_form(request)


def as_open_site(request: Edge) -> Edge:
    """Returns an undecided request as an open site, which is named for its method and URL."""
    site = Edge(request.kind, request.source, 0, urls.shown(request.detail or ""), *request.site, reason=request.reason)
    site.detail, site.manner = request.detail, request.manner
    return site


def requesters(stepper: Stepper, nodes: Iterable[Node], *, links: bool = False) -> list[Step]:
    """Returns the steps from the routes among these to what requests them. The stepper keeps the undecided ones."""
    routes = {node.id: node for node in nodes if node.kind == "route"}
    if not routes:
        return []
    from callsite.graph.requests import undecided_requests  # it loads `typing`, which most queries do without

    reads = stepper.reads
    known = [edge for edge in reads.relations_to(routes, REQUEST_RELATIONS) if links or not is_link(edge)]
    edges = [edge for edge in known if reaches(edge.confidence, stepper.floor)]
    settled = {edge.site for edge in edges}
    stepper.undecided.update((edge.site, edge) for edge in known if edge.site not in settled)
    for request, possible in undecided_requests(reads, routes.values()):
        if request.site in settled or (is_link(request) and not links):
            continue
        if reaches("fuzzy_name", stepper.floor):
            edges += (_guessed(request, route) for route in possible)
        else:
            stepper.undecided[request.site] = as_open_site(request)
    sources = reads.objects({edge.source for edge in edges})
    return [Step(routes[edge.target], sources[edge.source], edge) for edge in edges if edge.source in sources]


def _guessed(request: Edge, route: Node) -> Edge:
    guess = Edge(request.kind, request.source, route.id, route.name, *request.site, "heuristic", "fuzzy_name")
    guess.detail, guess.manner = request.detail, request.manner
    return guess


def requested(stepper: Stepper, owners: Mapping[int, Node], *, links: bool) -> list[Step]:
    """Returns the steps from these bodies to the routes that they request. A form counts among the `links`."""
    edges = stepper.reads.relations_from(owners, REQUEST_RELATIONS)
    edges = [edge for edge in edges if links or not (is_link(edge) or is_form(edge))]
    joined = [edge for edge in edges if not edge.reason and reaches(edge.confidence, stepper.floor)]
    settled = {edge.site for edge in joined}
    for edge in edges:
        if edge.site not in settled and not is_link(edge):
            stepper.undecided[edge.site] = as_open_site(edge) if edge.reason else edge
    routes = stepper.reads.objects({edge.target for edge in joined})
    return [Step(owners[edge.source], routes[edge.target], edge) for edge in joined if edge.target in routes]
