"""`callers` and `refs`, and their sum: each use of a name is here, undecided, bound to another, or text."""

from __future__ import annotations

from callsite.graph.exposure.relation import likely_users, reasons, users
from callsite.graph.families import family_in
from callsite.graph.names import parts_of
from callsite.graph.nodes import CALL_RELATIONS, FUNCTION_KINDS, USE_RELATIONS
from callsite.graph.occurrences import aliases_of, occurrences, stands_for_member
from callsite.graph.sites import cap, in_order, listing, open_rows, site_rows
from callsite.graph.steps import StandIn, Stepper, running_kinds
from callsite.graph.unread import unread_files
from callsite.queries.uses.unbound import as_undecided, mention_rows, mentions, unexplained

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from callsite.graph.exposure.rows import Exposure
    from callsite.graph.occurrences import Occurrence
    from callsite.graph.reads import Edge, Node, Reads
    from callsite.graph.results import Described, Share
    from callsite.queries.uses.results import Requested, Uses

    Position = tuple[str, int, int]

MAX_SHARES = 4


def uses(
    reads: Reads, subject: Sequence[Node], *, calls_only: bool, floor: str, limit: int | None, no_tests: bool = False
) -> Uses:
    main = subject[0]
    if main.kind == "route":
        from callsite.queries.uses.routes import route_uses

        return route_uses(reads, subject, calls_only=calls_only, floor=floor, limit=limit, no_tests=no_tests)
    if main.is_in_schema:
        reads.prepare("requests")  # its clients are found with their requests
    stepper = Stepper(reads, floor)
    stand_ins = _contents(reads, main) if main.is_place else stepper.stand_ins(subject)
    found, open_sites = _sites(stepper, main, stand_ins)
    kinds = _wanted_kinds(main, calls_only=calls_only)
    through = {one.target.id: one.target for one in stand_ins if one.through and one.target not in subject}
    wanted = [edge for edge in found.values() if edge.kind in kinds]
    results = in_order(reads, wanted, no_tests=no_tests)
    tests = _test_sources(reads, results)
    results.sort(key=lambda edge: (edge.source in tests, edge.target in through))
    names = _names(stand_ins) if main.kind == "symbol" else []
    named = reads.relations_named(names, USE_RELATIONS)
    others = _others(reads, main, [edge for edge in named if edge.site not in found and edge.site not in open_sites])
    words = [one for one in occurrences(reads, names, main.family, named) if one.site not in found]
    aliases = [one for one in occurrences(reads, aliases_of(main), main.family) if stands_for_member(one)]
    all_text = mentions(main, [*words, *aliases])
    text = [one for one in all_text if not (no_tests and one.file.is_test)]
    if main.is_outside:
        open_sites |= _maybe_the_same(reads, main, others)
        others = {site: edge for site, edge in others.items() if site not in open_sites}
    open_wanted = [edge for edge in open_sites.values() if edge.kind in kinds]
    not_calls = len(found) + len(open_sites) - len(wanted) - len(open_wanted)
    open_wanted += unexplained(reads, words) + as_undecided(reads, [one for one in aliases if one.site not in found])
    undecided = in_order(reads, open_wanted, no_tests=no_tests)
    passed = in_order(reads, _passed_on(main, found.values(), kinds), no_tests=no_tests)
    accounted = {site[:2] for site in (*found, *open_sites, *others)} | {(node.path, node.line) for node in subject}
    is_only_in_tests = all(edge.source in tests for edge in results)
    exposures = _exposures(reads, subject, words + aliases, is_only_in_tests=is_only_in_tests)
    return {
        "symbol": main.described(),
        "names": names,
        "overrides": _described(reads, stepper.dispatch.members.above(node.id for node in subject)),
        "overridden_by": _described(reads, stepper.dispatch.members.below(node.id for node in subject)),
        "results": site_rows(reads, results[: cap(limit)], through),
        **listing(len(results), limit, len(undecided), len(undecided), len(text)),
        "tests_left_out": len(wanted) + len(open_wanted) + len(all_text) - len(results) - len(undecided) - len(text),
        "undecided": open_rows(reads, undecided[: cap(limit)]),
        "undecided_total": len(undecided),
        "not_calls": not_calls,
        "passed": site_rows(reads, passed[: cap(limit)], through),
        "others": len(others),
        "others_by_target": _shares(reads, main, others.values()),
        "text": mention_rows(reads, text[: cap(limit)]),
        "text_total": len(text),
        "unread": unread_files(reads, main.family, names, accounted),
        "may_be_live": reasons(exposures),
        "exposures": [exposure.row() for exposure in exposures[: cap(limit)]],
        "requested": _requested(stepper, subject, limit, no_tests),
        "sections": [],
    }


def _requested(stepper: Stepper, subject: Sequence[Node], limit: int | None, no_tests: bool) -> Requested | None:
    if subject[0].kind != "symbol" or subject[0].is_outside or not (routes := stepper.routes_of(subject)):
        return None
    from callsite.queries.uses.routes import handled_requests

    return handled_requests(stepper.reads, routes, stepper.floor, limit, no_tests)


def _sites(stepper: Stepper, main: Node, stand_ins: list[StandIn]) -> tuple[dict[Position, Edge], dict[Position, Edge]]:
    """Returns the bound sites and the undecided ones. A file or a folder is used only from outside itself."""
    found = _one_per_site(stepper.incoming(stand_ins, USE_RELATIONS))
    inside = {stand_in.target.path for stand_in in stand_ins} if main.is_place else set()
    return (
        {site: edge for site, edge in found.items() if edge.path not in inside},
        {site: edge for site, edge in stepper.undecided.items() if edge.path not in inside},
    )


def _wanted_kinds(main: Node, *, calls_only: bool) -> tuple[str, ...]:
    if not calls_only or main.is_in_schema:
        return USE_RELATIONS
    return CALL_RELATIONS if main.is_place else running_kinds(main)


def _test_sources(reads: Reads, edges: list[Edge]) -> set[int]:
    return {id for id, source in reads.objects({edge.source for edge in edges}).items() if source.is_test}


def _passed_on(main: Node, edges: Collection[Edge], kinds: tuple[str, ...]) -> list[Edge]:
    """Returns the sites that name a function and do not call it, where only calls were asked for."""
    if main.symbol_kind not in FUNCTION_KINDS or "references" in kinds:
        return []
    return [edge for edge in edges if edge.kind == "references"]


def _contents(reads: Reads, place: Node) -> list[StandIn]:
    return [StandIn(node, node) for node in reads.contents(place)]


def _one_per_site(found: list[tuple[Edge, StandIn]]) -> dict[Position, Edge]:
    """A site can lead here in several ways. A call says more than a reference, and a direct one than dispatch."""
    ranked = sorted(
        found,
        key=lambda pair: (not pair[0].is_call, pair[1].through is not None, pair[0].resolution or "", pair[0].target),
    )
    return {edge.site: edge for edge, _ in reversed(ranked)}


def _names(stand_ins: Sequence[StandIn]) -> list[str]:
    own = [one.target.name for one in stand_ins if one.through is None and not one.target.is_anonymous]
    return list(dict.fromkeys(own))


def _others(reads: Reads, main: Node, edges: list[Edge]) -> dict[Position, Edge]:
    kin = {path for path in {edge.path for edge in edges} if family_in(reads, path) == main.family}
    return {edge.site: edge for edge in sorted(edges, key=lambda edge: edge.target) if edge.path in kin}


def _maybe_the_same(reads: Reads, main: Node, others: dict[Position, Edge]) -> dict[Position, Edge]:
    """We do not read libraries, so `werkzeug.run_simple` may or may not be `werkzeug.serving.run_simple`."""
    own, twins = set(parts_of(main.qualified_name)), {}
    for node in reads.objects({edge.target for edge in others.values()}).values():
        parts = set(parts_of(node.qualified_name))
        is_nested = (own < parts or parts < own) and all(part.islower() for part in own ^ parts)
        if node.is_outside and node.package == main.package and is_nested and not node.is_builtin:
            twins[node.id] = f"bound to {node.qualified_name}, which may be the same"
    return {site: edge.doubted(twins[edge.target]) for site, edge in others.items() if edge.target in twins}


def _shares(reads: Reads, main: Node, edges: Collection[Edge]) -> list[Share]:
    targets = reads.objects({edge.target for edge in edges})
    counts: dict[str, int] = {}
    for target in filter(None, (targets.get(edge.target) for edge in edges)):
        is_namesake = target.path and target.qualified_name in (main.qualified_name, main.name)
        name = f"{target.path}#{target.qualified_name}" if is_namesake else target.qualified_name
        counts[name] = counts.get(name, 0) + 1
    largest = sorted(counts, key=lambda name: (-counts[name], name))[:MAX_SHARES]
    return [{"name": name, "count": counts[name]} for name in largest]


def _described(reads: Reads, ids: list[int]) -> list[Described]:
    nodes = sorted(reads.objects(ids).values(), key=lambda node: node.is_test)
    return [node.described() for node in nodes]


def _exposures(
    reads: Reads, subject: Sequence[Node], words: list[Occurrence], *, is_only_in_tests: bool
) -> list[Exposure]:
    if subject[0].kind != "symbol" or subject[0].is_outside:
        return []
    return users(reads, subject, words) if is_only_in_tests else likely_users(reads, subject)
