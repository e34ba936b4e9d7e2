"""The rules that lead from requests to routes.

A test that requests a URL which is not known has to get it from somewhere. So it reaches the routes that the code it
runs links to, redirects to, or spells the path or the name of. Where no such origin is in sight, it reaches them all.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from callsite.features.tests import servers
from callsite.features.tests.enclosers import CODE_KINDS, Enclosers
from callsite.features.tests.registrations import declared_words, sites_of_declared
from callsite.features.tests.rules import ANY_REQUEST, CONTAINER, UNROUTED_REQUEST, Link, Rule, Vertex, fact, used
from callsite.features.tests.served import Served
from callsite.features.tests.sites import RUNNING
from callsite.features.tests.spelled_routes import SpelledRoutes
from callsite.features.tests.spellings import Place, Spellings
from callsite.features.tests.url_makers import UrlMakers
from callsite.graph import urls
from callsite.graph.nodes import REQUEST_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.graph.requests import all_undecided_requests, undecided_requests
from callsite.graph.route_table import takes_method
from callsite.models.under_test import CLIENT_METHODS, runtimes_of
from callsite.schema.vocabulary import HOLE, Manner, RequestDoubt

MAX_STEPS_TO_ORIGIN = 3
"""How many sites away from a request the origin of its URL is looked for."""
FOLLOWS = fact("a client that follows redirects")
UNKNOWN_URL = fact("a request for a URL that is not known")
UNKNOWN_REDIRECT = fact("a URL that is not known")
READS_PAGE = fact("the text of a page")
_TRUE_BY_POSITION = re.compile(r",\s*True\s*[,)]")
_SENDING = (Manner.SENT, Manner.IN_PROCESS)


class Senders:
    def __init__(self, reads: Reads, enclosers: Enclosers, spellings: Spellings, served: Served) -> None:
        self._reads, self._enclosers, self._served, self._spellings = reads, enclosers, served, spellings
        self._spelled = SpelledRoutes(spellings, served)
        self._whole_applications: dict[Vertex, str | None] = {}

    @cached_property
    def _undecided(self) -> list[Edge]:
        return all_undecided_requests(self._reads)

    @cached_property
    def _requests(self) -> list[Edge]:
        """All of them, whether they are joined to a route or not."""
        edges = self._reads.relations_to([route.id for route in self._served.routes], REQUEST_RELATIONS)
        edges += self._undecided
        edges += list(servers.unrecognised_requests(self._reads, edges)) if self._served.routes else ()
        sources = self._reads.objects({edge.source for edge in edges})
        return [edge for edge in edges if edge.source in sources]

    @cached_property
    def _by_route(self) -> dict[int, list[Edge]]:
        found = defaultdict(list)
        for edge in self._requests:
            found[edge.target].append(edge)
            if named := urls.split_name(edge.detail or ""):
                for route in self._spelled.with_computed_name(named[0]):
                    found[route.id].append(edge)
        for edge, routes in undecided_requests(self._reads, self._served.routes):
            for route in routes if not _has_unknown_url(edge) else ():
                found[route.id].append(edge)
        return found

    @cached_property
    def _requesters(self) -> set[int]:
        return {edge.source for edge in self._requests if edge.manner in _SENDING}

    @cached_property
    def _request_lines(self) -> set[Place]:
        return {(edge.path, edge.line) for edge in self._requests}

    def _source(self, edge: Edge) -> Node:
        return self._reads.objects([edge.source])[edge.source]

    def into_routes(self, routes: list[Node]) -> Iterator[Rule]:
        for route in routes:
            whole = fact("a server, a browser or a client that is not understood", route.family or "")
            self._whole_applications[whole] = route.family
            yield Rule(whole, Link.POSSIBLE_REQUEST, used(route))
            linked, shown = fact(f"a link to {route.name}", route.key), fact(f"the URL of {route.name}", route.key)
            yield Rule(UNKNOWN_URL, Link.POSSIBLE_REQUEST, used(route), condition=shown)
            on_page = fact(f"a page that links to {route.name}", route.key)
            yield Rule(linked, Link.SAME, shown)
            yield Rule(on_page, Link.SAME, shown, condition=READS_PAGE)
            if takes_method(route.name.partition(" ")[0], "GET"):
                yield Rule(UNKNOWN_REDIRECT, Link.POSSIBLE_REQUEST, used(route), condition=linked)
            for edge in self._by_route.get(route.id, ()):
                # A redirect gets its URL from code, and only a test reads the links of a page.
                yield from self._by_request(edge, used(route), linked if self._source(edge).language else on_page)
            for path, line in self._spelled.places_of(route):
                for holder in self._enclosers.at(path, line):
                    is_sent = self._may_be_sent_unseen(holder, path, line) and self._spelled.is_url_at(path, line)
                    reached = used(route) if is_sent else linked if holder.language else on_page
                    yield Rule(used(holder), Link.STRING, reached, (path, line))

    def _by_request(self, edge: Edge, route: Vertex, linked: Vertex) -> Iterator[Rule]:
        source, place = self._source(edge), (edge.path, edge.line)
        if edge.manner in _SENDING:
            yield Rule(used(source), Link.POSSIBLE_REQUEST if edge.reason else Link.REQUEST, route, place)
            return
        yield Rule(used(source), Link.USE, linked, place)
        for request in self._senders_of_links.get(edge, ()):
            sender = used(self._source(request))
            yield Rule(sender, Link.POSSIBLE_REQUEST, route, (request.path, request.line), used(source))
        if edge.manner == Manner.REDIRECT:
            yield Rule(used(source), Link.REDIRECT, route, place, self._condition_of_redirect(source))
        elif self._is_test_without_request(source):
            yield Rule(used(source), Link.POSSIBLE_REQUEST, route, place)

    def _is_test_without_request(self, holder: Node) -> bool:
        """Such a test may give a URL to a client that is not recognised. A setup only keeps one for later."""
        is_setup = holder.name.startswith(holder.conventions.test_hooks)
        is_test = holder.is_test and holder.symbol_kind in CODE_KINDS and not is_setup
        return is_test and holder.id not in self._requesters

    def _is_sent_by_test(self, request: Edge) -> bool:
        source = self._source(request)
        return source.is_test if request.manner in _SENDING else self._is_test_without_request(source)

    def _may_be_sent_unseen(self, holder: Node, path: str, line: int) -> bool:
        return (path, line) not in self._request_lines and self._is_test_without_request(holder)

    def _condition_of_redirect(self, source: Node) -> Vertex | None:
        """A client follows redirects unless it is the test client of a framework that says how to ask for that."""
        packages = [
            name for each in runtimes_of(source.family) if each.following_words for name in each.packages.split()
        ]
        names = set(re.findall(r"\w+", "\n".join(self._reads.lines(source.path) or ()))) if packages else set()
        return None if names.isdisjoint(packages) else FOLLOWS

    def into_fact(self, vertex: Vertex) -> Iterator[Rule]:
        if vertex in self._whole_applications:
            yield from self._into_whole_application(vertex, self._whole_applications[vertex])
        elif vertex == FOLLOWS:
            yield from self._into_following()
        elif vertex == CONTAINER:
            for place in servers.containers(self._reads, self._enclosers):
                yield from self._at(place, Link.USE, CONTAINER)
        elif vertex == READS_PAGE:
            for place in servers.page_readers(self._reads):
                yield from self._at(place, Link.USE, READS_PAGE)
        elif vertex == UNKNOWN_URL:
            yield from self._into_unknown_url()
        elif vertex == UNKNOWN_REDIRECT:
            yield from self._into_unknown_redirect()
        elif vertex == UNROUTED_REQUEST:
            yield from self._into_unrouted()
        elif vertex == ANY_REQUEST:
            yield from self._into_any_request()

    def _at(self, place: Place, link: Link, reached: Vertex) -> Iterator[Rule]:
        for user in self._enclosers.users_at(*place):
            yield Rule(used(user), link, reached, place)

    def _into_whole_application(self, vertex: Vertex, family: str | None) -> Iterator[Rule]:
        routes = [route for route in self._served.routes if route.family == family]
        yield from (Rule(used(file), Link.USE, vertex) for file in servers.browsers(self._reads))
        for place in servers.servers(self._reads, self._enclosers, routes, family):
            yield from self._at(place, Link.USE, vertex)
        for edge in self._unknown_in_tests:
            source = self._source(edge)
            if (edge.manner == Manner.SENT or source.family == family) and not self._has_origin(source):
                yield Rule(used(source), Link.USE, vertex, (edge.path, edge.line))

    @cached_property
    def _untraced(self) -> list[Edge]:
        """The requests of tests whose URL is not known.

        Other code that requests an unknown URL has no server to find, unless the test starts one.
        """
        unknown = [edge for edge in self._requests if edge.manner in _SENDING and _has_unknown_url(edge)]
        own = [edge for edge in unknown if edge.manner == Manner.IN_PROCESS or self._source(edge).is_test]
        return [edge for edge in own if not self._is_passed_up(edge)]

    @cached_property
    def _sent_links(self) -> dict[Edge, list[Edge]]:
        """For each of those whose URL is the result of a call, the links that the call makes."""
        makers = UrlMakers(self._reads, self._served, self._spelled, self._requests)
        found = {edge: makers.links_of(edge, self._source(edge)) for edge in self._untraced}
        return {edge: links for edge, links in found.items() if links}

    @cached_property
    def _senders_of_links(self) -> dict[Edge, list[Edge]]:
        found = defaultdict(list)
        for request, links in self._sent_links.items():
            for link in links:
                found[link].append(request)
        return found

    @cached_property
    def _unknown_in_tests(self) -> list[Edge]:
        return [edge for edge in self._untraced if edge not in self._sent_links]

    def _is_passed_up(self, request: Edge) -> bool:
        """Whether a client's override hands its request on to its base. That counts where the client is called."""
        source = self._source(request)
        return source.symbol_kind == "method" and f"super().{source.name}(" in self._reads.line(
            request.path, request.line
        )

    @cached_property
    def _origins(self) -> set[int]:
        """What makes a URL, or gets an answer that may hold one."""
        unknown = set(map(id, self._unknown_in_tests))
        return {edge.source for edge in self._requests if id(edge) not in unknown}

    def _has_origin(self, source: Node) -> bool:
        level = {source.id}
        for _ in range(MAX_STEPS_TO_ORIGIN):
            nodes = [node for node in self._reads.objects(level).values() if node.path]
            if any(node.id in self._origins or self._spelled.has_url(node) for node in nodes):
                return True
            ids = [node.id for node in nodes]
            level = {edge.target for edge in self._reads.relations_from(ids, RUNNING)}
            called = {site.name for site in self._reads.open_from(ids) if site.is_call} - set(CLIENT_METHODS.split())
            level |= {node.id for node in self._reads.objects_named(called) if node.id in self._origins}
            level |= {child.id for child in self._reads.children(ids) if child.symbol_kind == "function"}
        return False

    def _into_following(self) -> Iterator[Rule]:
        for family, words in declared_words(self._enclosers, lambda runtime: runtime.following_words).items():
            pattern = rf"\b{servers.any_of(words)}\b(?!\s*=\s*False)\s*(?:[=(\"']|$)"
            for file, line in servers.lines_in_tests(self._reads, words, pattern, family):
                yield from self._at((file.path, line), Link.USE, FOLLOWS)
        for edge in self._requests:
            if (source := self._source(edge)).is_test and (edge.manner == Manner.SENT or self._has_unnamed_flag(edge)):
                yield Rule(used(source), Link.USE, FOLLOWS, (edge.path, edge.line))

    def _has_unnamed_flag(self, request: Edge) -> bool:
        """Whether it may ask for redirects to be followed by position, as in `get(url, None, True)`."""
        return _TRUE_BY_POSITION.search(self._reads.line(request.path, request.line)) is not None

    def _into_unknown_url(self) -> Iterator[Rule]:
        for edge in self._unknown_in_tests:
            yield Rule(used(self._source(edge)), Link.USE, UNKNOWN_URL, (edge.path, edge.line))

    def _into_unknown_redirect(self) -> Iterator[Rule]:
        for edge in self._requests:
            source, place = self._source(edge), (edge.path, edge.line)
            if edge.manner == Manner.REDIRECT and _has_unknown_url(edge):
                yield Rule(used(source), Link.REDIRECT, UNKNOWN_REDIRECT, place, self._condition_of_redirect(source))
        for place in self._spellings.equal_to("Location"):  # a redirect that is written as its header
            for source in self._enclosers.at(*place):
                if source.language and not source.is_test:
                    condition = self._condition_of_redirect(source)
                    yield Rule(used(source), Link.REDIRECT, UNKNOWN_REDIRECT, place, condition)

    def _into_unrouted(self) -> Iterator[Rule]:
        unhandled = {route.id for route in self._served.routes if not self._served.handlers.get(route)}

        def is_unrouted(request: Edge) -> bool:
            return bool(request.reason) or request.target in unhandled

        for edge in self._requests:
            if self._is_sent_by_test(edge) and any(map(is_unrouted, self._sent_links.get(edge, [edge]))):
                yield Rule(used(self._source(edge)), Link.USE, UNROUTED_REQUEST, (edge.path, edge.line))
        for path, line in self._spelled.urls_without_route():
            for holder in self._enclosers.at(path, line):
                if self._may_be_sent_unseen(holder, path, line):
                    yield Rule(used(holder), Link.STRING, UNROUTED_REQUEST, (path, line))
        for family in dict.fromkeys(file.family for file in self._enclosers.files.values() if file.is_test):
            yield from self._into_whole_application(UNROUTED_REQUEST, family)

    def _into_any_request(self) -> Iterator[Rule]:
        yield Rule(UNROUTED_REQUEST, Link.SAME, ANY_REQUEST)
        for edge in self._requests:
            source = self._source(edge)
            if self._is_sent_by_test(edge) or (edge.manner in _SENDING and not edge.reason):
                yield Rule(used(source), Link.USE, ANY_REQUEST, (edge.path, edge.line))
        for path, line in self._spelled.urls:
            for holder in self._enclosers.at(path, line) if self._enclosers.files[path].is_test else ():
                if self._is_test_without_request(holder):
                    yield Rule(used(holder), Link.STRING, ANY_REQUEST, (path, line))
        for site, source in sites_of_declared(self._reads, self._enclosers, lambda runtime: runtime.request_makers):
            yield Rule(used(source), Link.USE, ANY_REQUEST, (site.path, site.line))


def _has_unknown_url(request: Edge) -> bool:
    """A name that no route is known by tells no more than a hole does."""
    if not request.reason:
        return False
    path = (request.detail or HOLE).partition(" ")[2]
    return request.reason == RequestDoubt.UNKNOWN_URL or urls.split_name(path) is not None or urls.is_unknown(path)
