"""Finds the places where tests can reach any route: a live server, a browser, or a client that no model describes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.features.tests.enclosers import Enclosers
from callsite.features.tests.guesses import text_before
from callsite.features.tests.registrations import declared_words
from callsite.features.tests.spellings import Place
from callsite.graph.nodes import CALL_RELATIONS, Edge, Node
from callsite.graph.reads import Reads
from callsite.models.catalogue import models_for
from callsite.models.under_test import APPLICATIONS, BROWSERS, CLIENT_METHODS, CLIENTS, PAGE_READERS, SERVER_STARTERS
from callsite.schema.vocabulary import Manner, RequestDoubt

MAX_LINE_CHARS = 400


def lines_in_tests(
    reads: Reads, words: list[str], pattern: str, family: str | None = None
) -> Iterator[tuple[Node, int]]:
    """Yields the files and the lines of tests that match a pattern, which only text with one of the words can."""
    compiled = re.compile(pattern)
    for file in reads.files_with(words) if words else ():
        if file.is_test and file.is_parsed and family in (None, file.family):
            for number, line in enumerate(reads.lines(file.path) or (), 1):
                if compiled.search(line, 0, MAX_LINE_CHARS):
                    yield file, number


def any_of(words: list[str]) -> str:
    return rf"(?:{'|'.join(map(re.escape, words))})"


def containers(reads: Reads, enclosers: Enclosers) -> Iterator[Place]:
    """Yields the places where tests start a container, which constructs the classes that are marked for it."""
    for family, words in declared_words(enclosers, lambda runtime: runtime.container_words).items():
        for file, line in lines_in_tests(reads, words, rf"@{any_of(words)}\b", family):
            yield file.path, line


def page_readers(reads: Reads) -> Iterator[Place]:
    words = PAGE_READERS.split()
    return ((file.path, line) for file, line in lines_in_tests(reads, words, rf"(\.|->){any_of(words)}\b"))


def unrecognised_requests(reads: Reads, recognised: list[Edge]) -> Iterator[Edge]:
    """Yields the undecided calls in tests that look like a client's, each as a request for a URL that is not known."""
    known = {edge.site for edge in recognised if edge.manner != Manner.LINK}
    sites = [site for site in reads.open_named(CLIENT_METHODS.split()) if site.is_call and site.site not in known]
    sources = reads.objects({site.source for site in sites})
    for site in sites:
        if site.source in sources and sources[site.source].is_test and re.search(CLIENTS, text_before(reads, site)):
            yield Edge(
                "requests",
                site.source,
                0,
                site.name,
                *site.site,
                reason=RequestDoubt.UNKNOWN_URL,
                manner=Manner.IN_PROCESS,
            )


def browsers(reads: Reads) -> Iterator[Node]:
    """Yields the files of tests that drive a browser, which may go on to any route in any language."""
    words = BROWSERS.split()
    pattern = rf"^\s*(?:import|from|use|using|const|require|\}} from)\b.*\b{any_of(words)}\b|\bcy\.visit\("
    yield from dict.fromkeys(file for file, _ in lines_in_tests(reads, [*words, "cy"], pattern))


def servers(reads: Reads, enclosers: Enclosers, routes: list[Node], family: str | None) -> Iterator[Place]:
    """Yields the places in a family's tests that serve the application, or that hand it to something unknown."""
    words = declared_words(enclosers, lambda runtime: runtime.whole_application_words).get(family, [])
    for file, line in lines_in_tests(reads, words, rf"^(?!\s*(?:import|from|use|#|//)\s).*\b{any_of(words)}\b", family):
        yield file.path, line
    makers = {holder for route in routes for holder in enclosers.at(route.path, route.line)}
    names = [*APPLICATIONS.split(), *sorted(node.name for node in makers if _may_make_application(node, routes))]
    application = rf"(?:\w+\.)*{any_of(names)}(?:\([^()]*\))?"
    as_argument = rf"[(,=]\s*&?{application}\s*[,)]|^\s*(?:\w+=)?{application},$"
    pattern = rf"{as_argument}|\b{application}\.{any_of(SERVER_STARTERS.split())}\b"
    for file, line in lines_in_tests(reads, names, pattern, family):
        found = re.search(pattern, reads.line(file.path, line))
        if found and _is_handed_to_unknown(reads, enclosers, file, (line, found.end())):
            yield file.path, line


def _may_make_application(node: Node, routes: list[Node]) -> bool:
    """Whether it is a function with routes declared in its body."""
    is_function = node.symbol_kind == "function" and not node.is_anonymous
    return is_function and any(route.path == node.path and node.line < route.line <= node.end_line for route in routes)


def _is_handed_to_unknown(reads: Reads, enclosers: Enclosers, file: Node, end: tuple[int, int]) -> bool:
    """Whether the call around a place is of something outside the project that no model speaks for."""
    line, column = end
    text = reads.line(file.path, line)[:column]
    if text.rpartition(".")[2] in SERVER_STARTERS.split():
        return True
    holders = [file.id, *(node.id for node in enclosers.at(file.path, line))]
    calls = reads.relations_from(holders, CALL_RELATIONS) + [site for site in reads.open_from(holders) if site.is_call]
    before = [call for call in calls if (call.line, call.column) < end and _is_open_at(reads, call, end)]
    if not before:
        return False
    call = max(before, key=lambda call: call.site)
    if call.name in SERVER_STARTERS.split():
        return True
    if (callee := reads.object(call.target)) is None:
        return True
    name = callee.qualified_name
    is_known = callee.is_builtin or file.conventions.is_standard(name) or models_for(file.family, name)
    return callee.is_outside and not is_known


def _is_open_at(reads: Reads, call: Edge, end: tuple[int, int]) -> bool:
    """Whether a call's parenthesis is still open just before a place."""
    line, column = end
    lines = [reads.line(call.path, number) for number in range(call.line, line + 1)]
    lines[-1] = lines[-1][: column - 1]
    lines[0] = lines[0][call.column - 1 :]
    depth = 0
    for bracket in re.findall("[()]", "".join(lines)):
        depth += 1 if bracket == "(" else -1
        if depth == 0:
            return False
    return depth > 0
