"""`unused`: the symbols that nothing can reach. Whatever may have a user that we cannot see counts as reached."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from callsite.features.unused.results import Unused, UnusedSymbol
from callsite.graph.exposure.relation import Exposures
from callsite.graph.exposure.rows import Exposure
from callsite.graph.families import family_of_site
from callsite.graph.names import things
from callsite.graph.nodes import USE_RELATIONS, Node
from callsite.graph.reads import Reads
from callsite.graph.sites import cap
from callsite.graph.unread import unread_files
from callsite.models.templates.files import may_be_template
from callsite.schema.flags import Flag

MAX_USERS = 3
MAX_HEADER_CHARS = 2000
_GENERATED_MARK = re.compile(
    r"^\W*(@generated|Code generated .*DO NOT EDIT|(This file (is|was) )?auto(matically |-)?generated)", re.I | re.M
)


def unused(reads: Reads, place: Node, *, public: bool, limit: int | None) -> Unused:
    reads.prepare("entries")
    files = reads.files("")
    code = [file.path for file in files if file.family or may_be_template(file.path)]
    nodes = {node.id: node for node in reads.objects_in(code)}
    leads = _leads(reads, nodes)
    exposures = Exposures(reads)
    # A page's own names may be used by its other languages, or by the pages that it is put together with.
    documents = {file.path for file in files if file.kind == "document"}
    roots = (node.id for node in nodes.values() if node.kind != "symbol" or node.is_test or node.path in documents)
    live = _reached(roots, leads, set())
    live = _with_exposed(reads, exposures, nodes, leads, live)
    asked = {node.id for node in reads.contents(place)}
    # What a generator wrote cannot be deleted by hand, so it is listed only for one who asks about that file.
    paths = {node.path for id, node in nodes.items() if id not in live} - {place.path}
    generated_files = {path for path in paths if _GENERATED_MARK.search((reads.text(path) or "")[:MAX_HEADER_CHARS])}
    generated = {id for id, node in nodes.items() if id not in live and node.path in generated_files}
    live = _reached(generated, leads, live)
    exported = {id for id, node in nodes.items() if id not in live and exposures.as_public(node)}
    with_public = _reached(exported, leads, live)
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
        "generated_left_out": len(_outermost(nodes, asked & generated)),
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
        source = nodes[edge.source]
        if edge.kind == "calls" and source.symbol_kind == "class" and source.conventions.is_duck_typed:
            leads[source.parent or 0].add(edge.target)  # such a class's body runs where it stands
        if edge.kind == "overrides" and edge.target in nodes:
            leads[edge.target].add(edge.source)
    twins = defaultdict(list)
    for node in nodes.values():
        if node.kind == "symbol" and node.parent is not None:
            leads[node.id].add(node.parent)
            twins[_home(node), node.qualified_name].append(node.id)
            if _comes_with_its_parent(node):
                leads[node.parent].add(node.id)
    for first, *rest in twins.values():
        leads[first].update(rest)
        for other in rest:
            leads[other].add(first)
    for body, prototype in _prototypes(nodes):
        leads[body].add(prototype)
    return leads


def _prototypes(nodes: dict[int, Node]) -> Iterator[tuple[int, int]]:
    """Yields each symbol that a linker finds by name, with each declaration of it. Uses point only at the body."""
    linked = [node for node in nodes.values() if node.kind == "symbol" and node.conventions.is_linked_by_name]
    declared = defaultdict(list)
    for node in linked:
        if node.flags & Flag.DECLARATION:
            declared[node.family, node.qualified_name].append(node.id)
    for node in linked:
        if not node.flags & Flag.DECLARATION:
            yield from ((node.id, each) for each in declared.get((node.family, node.qualified_name), ()))


def _home(node: Node) -> object:
    """Returns what the declarations of one thing share. A file of declarations goes with the file that it describes."""
    if node.is_anonymous or not node.conventions.declaration_suffixes:
        return node.parent
    suffix = next((each for each in node.conventions.declaration_suffixes if node.path.endswith(each)), None)
    return node.family, node.path.removesuffix(suffix) if suffix else posixpath.splitext(node.path)[0]


def _comes_with_its_parent(node: Node) -> bool:
    """Whether it is a part of its parent, and no symbol that could be deleted by itself."""
    return node.is_anonymous or node.is_constructor or node.name == "_"


def _with_exposed(
    reads: Reads, exposures: Exposures, nodes: dict[int, Node], leads: dict[int, set[int]], live: set[int]
) -> set[int]:
    """Adds to the live symbols those that may have a user with no bound site, and all that they use."""

    def candidates() -> list[Node]:
        return [node for id, node in nodes.items() if id not in live and not _comes_with_its_parent(node)]

    def roots(found: Iterable[tuple[Node, Iterable[Exposure]]]) -> list[int]:
        ids = []
        for node, ways in found:
            for exposure in (one for one in ways if one.is_use):
                if exposure.needs_owner and node.owner is not None and node.owner not in live:
                    leads[node.owner].add(node.id)
                else:
                    ids.append(node.id)
                    break
        return ids

    open_sites = reads.open_named({one.name for one in candidates()})
    undecided = {(family_of_site(reads, site), site.name) for site in open_sites}
    live = _reached((node.id for node in candidates() if (node.family, node.name) in undecided), leads, live)
    live = _reached(roots((node, exposures.in_code(node)) for node in candidates()), leads, live)
    return _reached(roots(exposures.in_text(candidates())), leads, live)


def _reached(roots: Iterable[int], leads: dict[int, set[int]], known: set[int]) -> set[int]:
    found, stack = set(known), list(roots)
    while stack:
        if (id := stack.pop()) not in found:
            found.add(id)
            stack += leads.get(id, ())
    return found


def _outermost(nodes: dict[int, Node], ids: set[int]) -> dict[int, Node]:
    return {id: nodes[id] for id in ids if id in nodes and nodes[id].parent not in ids}
