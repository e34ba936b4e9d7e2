"""`show`: a symbol's source, folded to fit, with what a reader would look up next."""

from __future__ import annotations

from callsite.query.family import Dispatch, members_of
from callsite.query.neighbours import whole
from callsite.query.nodes import CALL_RELATIONS, CLASS_KINDS, DEFAULT_FLOOR, FUNCTION_KINDS
from callsite.query.outline import outlined
from callsite.query.steps import Stepper
from callsite.query.uses import uses
from callsite.query.walks import impact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.query.reads import Node, Reads
    from callsite.query.results import Context, Outlined, Shown, Site, SourceLine

MAX_UNFOLDED_LINES = 60
"""A longer class or file is shown as an outline."""
MAX_DOCSTRING_LINES = 8
MAX_LINE_CHARS = 400
MAX_USES = 8
_ROW_CHARS = 12
"""What a row costs besides its texts: line numbers and gaps."""


def shown(reads: Reads, subject: Sequence[Node], *, chars: int, full: bool, context: bool) -> Shown:
    main = subject[0]
    calls_only = main.symbol_kind in FUNCTION_KINDS
    used = uses(reads, subject, calls_only=calls_only, floor=DEFAULT_FLOOR, limit=None if context else MAX_USES)
    source = _source(reads, subject, chars=chars * 2 // 3 if context else chars, full=full)
    left = chars - sum(len(line["text"]) + _ROW_CHARS // 2 for line in source)
    classes, ids = Dispatch(reads).classes, [node.id for node in subject]
    bases, derived = (reads.objects(classes.next_to(ids, upward=upward)).values() for upward in (True, False))
    return {
        **main.described(),
        "startLine": main.start_line or None,
        "endLine": main.end_line or None,
        "signature": main.signature,
        "docstring": main.docstring,
        "source": source,
        "bases": used["overrides"] + [node.described() for node in bases],
        "derived": used["overridden_by"] + [node.described() for node in sorted(derived, key=lambda node: node.order)],
        "uses": used["results"][:MAX_USES],
        "uses_total": used["total"],
        "undecided": used["undecided"][:MAX_USES],
        "undecided_total": used["undecided_total"],
        "may_be_live": used["may_be_live"],
        "context": _context(reads, subject, used["results"], left) if context else None,
        "sections": [],
    }


def _source(reads: Reads, subject: Sequence[Node], *, chars: int, full: bool) -> list[SourceLine]:
    main = subject[0]
    lines = reads.lines(main.path) if main.path and main.kind != "dir" else None
    if not lines:
        return []
    parts = [node for node in subject if node.path == main.path]
    spans = (
        [(1, len(lines))]
        if main.is_place
        else [(node.start_line or node.line, node.end_line or node.line) for node in parts]
    )
    numbers = sorted({number for start, end in spans for number in range(max(start, 1), min(end, len(lines)) + 1)})
    folded: set[int] = set()
    headings: dict[int, str] = {}
    if not full:
        for node in parts:
            folded.update(_docstring_lines(node, lines))
        if len(numbers) > MAX_UNFOLDED_LINES and main.symbol_kind not in (*FUNCTION_KINDS, "property"):
            _fold_members(reads, parts, folded, headings)
    rows: list[SourceLine] = []
    for number in numbers:
        text = headings.get(number, lines[number - 1].rstrip())
        if headings and not text:
            continue
        if rows and (number in folded or (chars < 0 and not full)):
            rows[-1]["folded"] += 1
        else:
            cut = len(text) > MAX_LINE_CHARS and not full
            rows.append({"line": number, "text": text[:MAX_LINE_CHARS] + "…" if cut else text, "folded": 0})
            chars -= len(rows[-1]["text"]) + _ROW_CHARS // 2
    return rows


def _docstring_lines(node: Node, lines: Sequence[str]) -> range:
    """The lines of a long docstring after its first, where it is written inside the symbol."""
    written = [line.strip() for line in (node.docstring or "").strip().splitlines()]
    end = node.end_line or len(lines)
    first = next((at for at in range(max(node.line, 1), end + 1) if written and written[0] in lines[at - 1]), 0)
    if len(written) <= MAX_DOCSTRING_LINES or not first:
        return range(0)
    last = first + len(written) - 1
    if last > end or written[-1] not in lines[last - 1]:
        return range(0)
    return range(first + 1, last + 1)


def _fold_members(reads: Reads, owners: Sequence[Node], folded: set[int], headings: dict[int, str]) -> None:
    """Leaves each function as one line with its signature, and each class as the outline of its own members."""
    members = [node for owner in owners for node in members_of(reads, owner) if node.path == owners[0].path]
    for member in members:
        lines = reads.lines(member.path) or ()
        if member.symbol_kind in CLASS_KINDS:
            folded.update(_docstring_lines(member, lines))
        elif member.end_line > member.line and not member.is_anonymous and member.kind == "symbol":
            text = reads.line(member.path, member.line)
            whole_heading = member.signature and member.symbol_kind in (*FUNCTION_KINDS, "property")
            indent = text[: len(text) - len(text.lstrip())]
            headings[member.line] = indent + " ".join((member.signature or "").split()) if whole_heading else text
            folded.update(range(member.line + 1, member.end_line + 1))
    if classes := [member for member in members if member.symbol_kind in CLASS_KINDS]:
        _fold_members(reads, classes, folded, headings)


def _context(reads: Reads, subject: Sequence[Node], sites: list[Site], chars: int) -> Context:
    inside = {node.id: node for node in whole(reads, subject)}
    steps = Stepper(reads).outgoing(inside, (*CALL_RELATIONS, "references", "extends", "implements"))
    steps.sort(key=lambda step: step.edge.site)
    used = {
        step.reached.selector: step.reached for step in steps if step.reached.path and step.reached.id not in inside
    }
    types = [outlined(node) for node in used.values() if node.symbol_kind in (*CLASS_KINDS, "type")]
    callees = [outlined(node) for node in used.values() if node.symbol_kind in (*FUNCTION_KINDS, "property")]
    callers = [site for site in sites if not site["test"] and site["relationKind"] != "imports"]
    tests = [site for site in sites if site["test"] and site["relationKind"] != "imports"]
    if not tests:
        reached = impact(reads, subject, depth=3, floor=DEFAULT_FLOOR, limit=None, no_tests=False)["results"]
        tests = [row["site"] for row in reached if row["test"]]
    tests = list({site["enclosingSelector"]: site for site in reversed(tests)}.values())[::-1]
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
