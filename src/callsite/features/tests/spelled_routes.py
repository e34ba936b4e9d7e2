"""The strings that spell a route's path or its name, whether or not they are part of a request that is understood."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property

from callsite.features.tests.served import Served
from callsite.features.tests.spellings import Place, Spellings
from callsite.graph import urls
from callsite.graph.exposure import patterns
from callsite.graph.nodes import Node
from callsite.graph.route_table import RouteTable
from callsite.schema.vocabulary import HOLE

_URL_START = re.compile(rf"{HOLE}?/(?!/)|https?://")
_NAME = re.compile(rf"[-\w:.{HOLE}]+")


class SpelledRoutes:
    def __init__(self, spellings: Spellings, served: Served) -> None:
        self._spellings, self._served = spellings, served

    @cached_property
    def _declarations(self) -> dict[Place, list[Node]]:
        found = defaultdict(list)
        for route in self._served.routes:
            for line in range(route.start_line, route.end_line + 1):
                found[route.path, line].append(route)
        return found

    @cached_property
    def urls(self) -> dict[Place, list[Node]]:
        """The lines with a string that looks like a URL, each with the routes that it may lead to."""
        table = RouteTable((route.name.partition(" ")[2], route) for route in self._served.routes)
        by_text: dict[str, list[Node]] = {}
        found: dict[Place, list[Node]] = {}
        for path, line, text in self._spellings.strings:
            if _URL_START.match(text) and (path, line) not in self._declarations:
                if text not in by_text:
                    by_text[text] = _routes_of(table, text)
                found.setdefault((path, line), []).extend(by_text[text])
        return found

    @cached_property
    def _url_places(self) -> dict[Node, list[Place]]:
        found = defaultdict(list)
        for place, routes in self.urls.items():
            for route in dict.fromkeys(routes):
                found[route].append(place)
        return found

    @cached_property
    def _url_lines(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for path, line in self.urls:
            found[path].append(line)
        return found

    @cached_property
    def _names(self) -> dict[Node, list[str]]:
        """The strings in each route's declaration that may be its name."""
        found = defaultdict(list)
        for path, line, text in self._spellings.strings:
            for route in self._declarations.get((path, line), ()):
                if (
                    _NAME.fullmatch(text)
                    and patterns.is_specific(text)
                    and text.strip(HOLE) not in route.name.split("/")
                ):
                    found[route].append(text)
                elif _NAME.fullmatch(text) and HOLE not in text:
                    found[route].append(f":{text}")
        return found

    def places_of(self, route: Node) -> list[Place]:
        named = [place for name in self._names.get(route, ()) for place in self._spelling(name)]
        return [*self._url_places.get(route, ()), *(place for place in named if place not in self._declarations)]

    def _spelling(self, name: str) -> list[Place]:
        """A name may follow a namespace. One that is also a word of the path is too common to count without one."""
        if name.startswith(":"):
            alone = set(self._spellings.equal_to(name[1:]))
            return [place for place in self._spellings.ending_in(name[1:]) if place not in alone]
        if HOLE not in name:
            return self._spellings.ending_in(name.replace(":", ".").rpartition(".")[2])
        return [(path, line) for path, line, text in self._spellings.strings if text.endswith(name.rpartition(HOLE)[2])]

    @cached_property
    def _computed_names(self) -> list[tuple[str, Node]]:
        return [(name, route) for route, names in self._names.items() for name in names if HOLE in name]

    def with_computed_name(self, asked: str) -> list[Node]:
        """Returns the routes whose name is computed, and may be the one that is asked for. That may have holes too."""
        return [route for name, route in self._computed_names if patterns.fits(name, asked.rpartition(":")[2])]

    def is_url_at(self, path: str, line: int) -> bool:
        return (path, line) in self.urls

    def has_url(self, symbol: Node) -> bool:
        return any(symbol.start_line <= line <= symbol.end_line for line in self._url_lines.get(symbol.path, ()))

    def urls_without_route(self) -> list[Place]:
        return [place for place, routes in self.urls.items() if not routes]


def _routes_of(table: RouteTable[Node], url: str) -> list[Node]:
    """A route may be mounted under a prefix that is not known, so the endings of a path count too."""
    path = urls.path_of(url, is_any_host_ours=True)
    if not path or urls.is_unknown(path):
        return []
    fits = [fit for fit in table.fits(path) if fit.has_literal or urls.path_of(url)]
    endings = [path[slash.start() :] for slash in re.finditer("/", path)][1:]
    return [fit.route for fit in fits or (fit for each in endings for fit in table.fits(each) if fit.has_literal)]
