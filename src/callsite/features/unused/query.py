"""`unused`: the symbols that nothing can reach. Whatever may have a user that we cannot see counts as reached."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from callsite.features.unused.results import Unused, UnusedSymbol
from callsite.graph.liveness import Liveness, Spellings
from callsite.graph.names import things
from callsite.graph.nodes import HANDLER_RELATIONS, USE_RELATIONS, Node, family_at
from callsite.graph.reads import Reads
from callsite.graph.sites import cap
from callsite.graph.unread import unread_files
from callsite.graph.words import is_generated

_PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc")
MAX_USERS = 3


def unused(reads: Reads, place: Node, *, public: bool, limit: int | None) -> Unused:
    reads.prepare("entries")
    files = reads.files("")
    nodes = {node.id: node for node in reads.objects_in([file.path for file in files if file.kind == "file"])}
    leads = _leads(reads, nodes)
    liveness = Liveness(reads)
    live = _reached((node.id for node in nodes.values() if node.kind != "symbol" or node.is_test), leads, set())
    live = _reached(
        _maybe_used(reads, liveness, files, [node for id, node in nodes.items() if id not in live]), leads, live
    )
    exported = {id for id, node in nodes.items() if id not in live and liveness.is_public(node)}
    with_public = _reached(exported, leads, live)
    asked = {node.id for node in reads.contents(place)}
    dead = _outermost(nodes, asked - (live if public else with_public))
    users = _users(dead, leads)
    rows: list[UnusedSymbol] = [
        {
            **node.described(),
            "lines": node.end_line - node.start_line + 1,
            "public": node.id in exported,
            "used_by": sorted(users[node.id] - {node.qualified_name})[:MAX_USERS],
        }
        for node, *_ in things(dead.values())
    ]
    unread = unread_files(reads, None, sorted({node.name for node in dead.values()})) if dead else []
    return {
        "results": rows[: cap(limit)],
        "total": len(rows),
        "truncated": len(rows) > cap(limit),
        "public_left_out": 0 if public else len(_outermost(nodes, asked - live).keys() & exported),
        "unread": unread,
    }


def _users(dead: dict[int, Node], leads: dict[int, set[int]]) -> dict[int, set[str]]:
    """Returns, for each dead symbol, the names of the dead symbols that use it."""
    users = defaultdict(set)
    for source in dead.values():
        for target in leads.get(source.id, set()) & dead.keys():
            users[target].add(source.qualified_name)
    return users


def _leads(reads: Reads, nodes: dict[int, Node]) -> dict[int, set[int]]:
    """Returns, for each object, the others that are in use if it is."""
    leads: dict[int, set[int]] = defaultdict(set)
    for edge in reads.relations_from(nodes, (*USE_RELATIONS, "overrides")):
        leads[edge.source].add(edge.target)
        if edge.kind == "overrides" and edge.target in nodes:
            leads[edge.target].add(edge.source)
    twins = defaultdict(list)
    for node in nodes.values():
        if node.kind == "symbol" and node.parent is not None:
            leads[node.id].add(node.parent)
            twins[node.family, node.path if node.is_anonymous else "", node.parent, node.qualified_name].append(node.id)
            if _comes_with_its_parent(node):
                leads[node.parent].add(node.id)
    for first, *rest in twins.values():
        leads[first].update(rest)
        for other in rest:
            leads[other].add(first)
    return leads


def _comes_with_its_parent(node: Node) -> bool:
    # Fields are read by serialisers, templates and debuggers without a trace in the code.
    is_special = node.conventions.is_special(node.name)
    return node.is_anonymous or node.is_constructor or is_special or node.symbol_kind == "field" or node.name == "_"


def _maybe_used(reads: Reads, liveness: Liveness, files: list[Node], nodes: list[Node]) -> Iterator[int]:
    nodes = [node for node in nodes if not _comes_with_its_parent(node)]
    names = {node.name for node in nodes}
    undecided = {(family_at(site.path), site.name) for site in reads.open_named(names)}
    spellings = Spellings(reads.strings([""]))
    ids = {node.id for node in nodes}
    for edge in reads.relations_from(ids, HANDLER_RELATIONS) + reads.relations_to(ids, HANDLER_RELATIONS):
        yield from (edge.source, edge.target)
    written = _words_in(reads, _unresolved_files(reads, files), names)
    for node in nodes:
        if (
            (node.family, node.name) in undecided
            or written.get(node.name, set()) - {(node.path, node.line)}
            or any(spellings.reasons(node))
            or any(liveness.hidden_users(node))
        ):
            yield node.id


def _unresolved_files(reads: Reads, files: list[Node]) -> list[str]:
    """Returns the files that can use a symbol without a site: unread code, templates and settings."""
    data = [file.path for file in files if file.kind == "document" and not file.path.lower().endswith(_PROSE)]
    return [path for path, _ in reads.unread()] + [path for path in data if not is_generated(path)]


def _words_in(reads: Reads, paths: list[str], names: set[str]) -> dict[str, set[tuple[str, int]]]:
    places = defaultdict(set)
    for path in paths:
        for number, line in enumerate(reads.fetch_lines(path) or (), 1):
            for name in names.intersection(re.findall(r"[\w$]+", line)):
                places[name].add((path, number))
    return places


def _reached(roots: Iterable[int], leads: dict[int, set[int]], known: set[int]) -> set[int]:
    found, stack = set(known), list(roots)
    while stack:
        if (id := stack.pop()) not in found:
            found.add(id)
            stack += leads.get(id, ())
    return found


def _outermost(nodes: dict[int, Node], ids: set[int]) -> dict[int, Node]:
    return {id: nodes[id] for id in ids if id in nodes and nodes[id].parent not in ids}
