"""Reads from a site's text whether it registers something for every request, by the names that models declare."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from callsite.features.tests.enclosers import Enclosers
from callsite.features.tests.spellings import Place, Spellings
from callsite.graph.decorators import decorators_of
from callsite.graph.names import module_name
from callsite.graph.nodes import USE_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.languages.conventions import NOTHING
from callsite.models.under_test import Runtime, runtimes_of

MAX_LINES_OF_A_SETTING = 80
MAX_CHARS = 300
"""How much of a line is searched."""
_SETTING = re.compile(r"""\s*(?:(\w+)\s*(?:\+?=|:|\.(?:append|extend|insert)\()|["'](\w+)["']\s*:)""")
_ROUTE_START = re.compile(r"""\(?\s*["']([^"']*)["'],[^"']*$""")
_OPEN_CALL = re.compile(r"\b(\w+)\([^()]*$")
_DECORATOR_START = re.compile(r"\s*@(?:[\w.]+\(\[?)?(?:\w+\.)*")


def is_declared_name(family: str | None, name: str, pattern_of: Callable[[Runtime], str]) -> bool:
    """Whether a name fits the pattern of any framework of a family of languages."""
    return _compiled(tuple(map(pattern_of, runtimes_of(family)))).fullmatch(name) is not None


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(set(patterns)) or NOTHING)


def declared_words(enclosers: Enclosers, words_of: Callable[[Runtime], str]) -> dict[str | None, list[str]]:
    """Returns the words that the frameworks declare, for each family of languages that the project has."""
    families = dict.fromkeys(file.family for file in enclosers.files.values())
    return {family: [word for each in runtimes_of(family) for word in words_of(each).split()] for family in families}


def sites_of_declared(
    reads: Reads, enclosers: Enclosers, words_of: Callable[[Runtime], str]
) -> list[tuple[Edge, Node]]:
    """Returns the sites that spell a word of a framework and name nothing of the project, each with its holder."""
    found = []
    for family, words in declared_words(enclosers, words_of).items():
        edges = reads.relations_named(words, USE_RELATIONS) + reads.open_named(words)
        ends = reads.objects(end for edge in edges for end in (edge.source, edge.target))
        for edge in edges:
            source, target = ends.get(edge.source), ends.get(edge.target)
            if source and source.family == family and edge.kind != "imports" and not (target and target.path):
                found.append((edge, source))
    return found


class Registrations:
    def __init__(self, reads: Reads, spellings: Spellings) -> None:
        self._reads, self._spellings = reads, spellings

    def as_request_hook(self, node: Node) -> Place | None:
        """Returns where a decorator or a setting has a symbol run for every request."""
        for decorator in decorators_of(self._reads, node):
            if not decorator.is_in_project and self._is_registrar(node, decorator.written_name):
                return node.path, node.start_line
        places = self._spellings.equal_to(f"{module_name(node.path, node.conventions)}.{node.qualified_name}")
        return next((place for place in places if self._is_in_request_setting(node, *place)), None)

    def registers_request_hook(self, edge: Edge, source: Node) -> bool:
        """Whether a site is an argument of a call that registers one, or a string in a setting that lists them."""
        if edge.kind != "references" or edge.is_type_only:
            return False
        before = self._before(edge)
        if "(" in before and (call := _OPEN_CALL.search(before)) and self._is_registrar(source, call[1]):
            return True
        is_in_string = source.is_place and re.search(r"""["'][\w.]*$""", before) is not None
        return is_in_string and self._is_in_request_setting(source, edge.path, edge.line)

    def is_subject(self, edge: Edge) -> bool:
        """Whether a site in a decorator is what the decorator belongs to, or is its first argument."""
        return _DECORATOR_START.fullmatch(self._before(edge)) is not None

    def words_of_route(self, edge: Edge) -> list[str]:
        """Returns the longest fixed segment and the name of the route around a site, if its path is written there."""
        before = self._reads.line(edge.path, edge.line - 1) + self._before(edge)
        after = "".join(self._reads.line(edge.path, edge.line + step) for step in (0, 1))
        path = _ROUTE_START.search(before[-MAX_CHARS:])
        segments = [each for each in path[1].split("/") if re.fullmatch(r"[-\w]+", each)] if path else []
        return [max(segments, key=len), *re.findall(r"""name=["']([-\w]+)""", after)] if segments else []

    def has_string_argument(self, call: Edge) -> bool:
        after = self._reads.line(call.path, call.line)[call.column - 1 :][:MAX_CHARS]
        return re.match(r"""\w+\(\s*["'][-\w:]+["']""", after) is not None

    def _before(self, edge: Edge) -> str:
        return self._reads.line(edge.path, edge.line)[: edge.column - 1][-MAX_CHARS:]

    def _is_registrar(self, user: Node, name: str) -> bool:
        return is_declared_name(user.family, name, lambda runtime: runtime.request_registrars)

    def _is_in_request_setting(self, user: Node, path: str, line: int) -> bool:
        for number in range(line, max(0, line - MAX_LINES_OF_A_SETTING), -1):
            if setting := _SETTING.match(self._reads.line(path, number)):
                return is_declared_name(user.family, setting[1] or setting[2], lambda runtime: runtime.request_settings)
        return False
