"""`show`: a symbol's source, folded to fit, with what a reader would look up next."""

from __future__ import annotations

from callsite.graph.hierarchy import Classes, members_of
from callsite.graph.nodes import CALL_RELATIONS, CLASS_KINDS, DEFAULT_FLOOR, FUNCTION_KINDS
from callsite.graph.outline import outlined
from callsite.graph.steps import Stepper
from callsite.queries.neighbours.query import whole
from callsite.queries.outlines.folds import NUMBER_CHARS, source_of
from callsite.queries.uses.query import uses
from callsite.queries.walks.query import impact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Node, Reads
    from callsite.graph.results import Outlined, Site
    from callsite.queries.outlines.results import Context, Shown

MAX_USES = 8
_ROW_CHARS = 12
"""What a row costs besides its texts: line numbers and gaps."""


def shown(reads: Reads, subject: Sequence[Node], *, chars: int, full: bool, context: bool) -> Shown:
    main = subject[0]
    calls_only = main.symbol_kind in FUNCTION_KINDS
    used = uses(reads, subject, calls_only=calls_only, floor=DEFAULT_FLOOR, limit=None)
    source = source_of(reads, subject, chars=chars * 2 // 3 if context else chars, full=full)
    left = chars - sum(len(line["text"]) + NUMBER_CHARS for line in source)
    classes, ids = Classes(reads), [node.id for node in subject]
    bases, derived = (reads.objects(classes.next_to(ids, upward=upward)).values() for upward in (True, False))
    return {
        **main.described(),
        "startLine": main.start_line or None,
        "endLine": main.end_line or None,
        "signature": main.signature,
        "docstring": main.docstring,
        "definedAs": None,
        "source": source,
        "bases": used["overrides"] + [node.described() for node in bases],
        "derived": used["overridden_by"] + [node.described() for node in sorted(derived, key=lambda node: node.order)],
        "methods": [node.described() for node in _members_out_of_sight(reads, subject)],
        "uses": sorted(used["results"], key=lambda site: site["relationKind"] == "imports")[:MAX_USES],
        "uses_total": used["total"],
        "undecided": used["undecided"][:MAX_USES],
        "undecided_total": used["undecided_total"],
        "text_total": used["text_total"],
        "may_be_live": used["may_be_live"],
        "requested": used["requested"] and {**used["requested"], "results": used["requested"]["results"][:MAX_USES]},
        "context": _context(reads, subject, used["results"], left) if context else None,
        "sections": [],
    }


def _members_out_of_sight(reads: Reads, subject: Sequence[Node]) -> list[Node]:
    """Returns the members of a class that its source does not hold, nested classes aside."""
    main = subject[0]
    if main.symbol_kind not in CLASS_KINDS:
        return []
    in_source = {node.id for node in subject if node.path == main.path}
    members = members_of(reads, main)
    return [node for node in members if node.parent not in in_source and node.symbol_kind not in CLASS_KINDS]


def _context(reads: Reads, subject: Sequence[Node], sites: list[Site], chars: int) -> Context:
    inside = {node.id: node for node in whole(reads, subject)}
    steps = Stepper(reads).outgoing(inside, (*CALL_RELATIONS, "references", "extends", "implements"))
    steps.sort(key=lambda step: step.edge.site)
    used = {
        step.reached.selector: step.reached for step in steps if step.reached.path and step.reached.id not in inside
    }
    types = [outlined(node) for node in used.values() if node.symbol_kind in (*CLASS_KINDS, "type")]
    callees = [outlined(node) for node in used.values() if node.symbol_kind in (*FUNCTION_KINDS, "property")]
    sites = [site for site in sites if site["relationKind"] != "imports"]
    callers = [site for site in sites if not site["test"]]
    tests = _tests(reads, subject, sites)
    costs = [[_site_cost(site) for site in rows] for rows in (callers, tests)]
    costs += [[_outline_cost(row) for row in rows] for rows in (callees, types)]
    kept = _in_turns(costs, chars)
    return {
        "callers": callers[: kept[0]],
        "tests": tests[: kept[1]],
        "callees": callees[: kept[2]],
        "types": types[: kept[3]],
        "cut": sum(map(len, costs)) - sum(kept),
    }


def _tests(reads: Reads, subject: Sequence[Node], sites: list[Site]) -> list[Site]:
    """Returns one site for each test that uses the subject or, if none does, for each that reaches it."""
    tests = [site for site in sites if site["test"]]
    if not tests:
        reached = impact(reads, subject, depth=3, floor=DEFAULT_FLOOR, limit=None, no_tests=False)["results"]
        tests = [row["site"] for row in reached if row["test"]]
    return list({site["enclosingSelector"]: site for site in reversed(tests)}.values())[::-1]


def _site_cost(site: Site) -> int:
    return len(site["path"]) + len(site["enclosing"]) + len(site["source"]) + _ROW_CHARS


def _outline_cost(row: Outlined) -> int:
    return len(row["path"] or "") + len(row["qualifiedName"]) + len(row["signature"]) + _ROW_CHARS


def _in_turns(costs: list[list[int]], chars: int) -> list[int]:
    """How many rows of each list fit, when the lists take one at a time in turn."""
    kept = [0] * len(costs)
    for turn in range(max(map(len, costs))):
        for which, rows in enumerate(costs):
            if kept[which] == turn < len(rows) and rows[turn] <= chars:
                chars -= rows[turn]
                kept[which] += 1
    return kept
