"""The text of `impact`, `trace` and `path`: trees and chains, with the site of each step."""

from __future__ import annotations

from callsite.api.rendering import counted, place
from callsite.api.text import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from callsite.query.results import Paths, Reached, Walk

TREE_CHARS = 4600
TESTS_CHARS = 900
OUTSIDE_CHARS = 900


def impact_text(answer: Walk) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    rows = answer["results"]
    tests = [] if answer["limit"] is not None or answer["symbol"]["test"] else [row for row in rows if row["test"]]
    yield f"{counted(answer['total'], 'dependent')} within {counted(answer['depth'], 'step')}"
    yield from _tree(answer, [row for row in rows if not (tests and row["test"])], _dependent)
    if tests:
        yield f"{len(tests)} in tests: {parts.folded([row['site'] for row in tests], TESTS_CHARS)}"
    yield from _ending(answer, "undecided, and not followed")


def _dependent(row: Reached) -> str:
    site = row["site"]
    name = row["selector"] if row["kind"] in ("command", "route", "tool") else row["qualifiedName"]
    name = site["enclosing"] if row["kind"] == "file" else name
    source = site["source"] if row["depth"] == 1 and site["relationKind"] != "overrides" else ""
    return "<- " + "  ".join(filter(None, [name, place(site) or place(row), source, parts.tag(site)]))


def trace_text(answer: Walk) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    rows = answer["results"]
    yield f"runs {answer['total']} within {counted(answer['depth'], 'step')} (line of the call> what runs, and where)"
    outside = [row for row in rows if row["kind"] == "outside"]
    tests = [] if answer["limit"] is not None or answer["symbol"]["test"] else [row for row in rows if row["test"]]
    apart = {row["selector"] for row in outside + tests}
    yield from _tree(answer, [row for row in rows if row["selector"] not in apart], _run)
    if outside:
        names = [
            f"{row['qualifiedName']} {place(row['site'])}" if row["depth"] <= 1 else row["qualifiedName"]
            for row in outside
        ]
        yield "Outside: " + parts.joined(names, OUTSIDE_CHARS if answer["limit"] is None else float("inf"))
    if tests:
        yield f"{len(tests)} in tests: {parts.folded(tests)}"
    if undecided := answer["undecided"]:
        names = list(dict.fromkeys(row["name"] for row in undecided))
        yield f"{answer['undecided_total']} undecided, and not followed (callees lists them): {parts.joined(names)}"
    yield from _ending(answer, None)


def _run(row: Reached) -> str:
    site = row["site"]
    passed = "[passed on]" if site["relationKind"] == "references" and row["kind"] != "property" else ""
    notes = "[override]" if site["through"] and site["resolution"] == "exact" else parts.tag(site)
    where = f":{row['line']}" if row["path"] == site["path"] else place(row)
    return f"{site['line']}> " + " ".join(filter(None, [row["qualifiedName"], where, notes, passed]))


def _tree(answer: Walk, rows: Sequence[Reached], line: Callable[[Reached], str]) -> Iterator[str]:
    """The rows that fit, nearest first, each under the one that led to it."""
    chars = TREE_CHARS if answer["limit"] is None else float("inf")
    kept = parts.within(rows, chars, lambda row: len(line(row)) + 2 * row["depth"])
    selectors = {row["selector"] for row in kept}
    under: dict[str | None, list[Reached]] = {}
    for row in sorted(kept, key=lambda row: (row["site"]["path"], row["site"]["line"], row["site"]["column"])):
        under.setdefault(row["parent"] if row["parent"] in selectors else None, []).append(row)
    stack = [(row, 0) for row in reversed(under.get(None, []))]
    while stack:
        row, indent = stack.pop()
        yield "  " * indent + line(row)
        stack += ((child, indent + 1) for child in reversed(under.get(row["selector"], [])))
    if rest := rows[len(kept) :]:
        names = parts.joined([row["qualifiedName"] for row in rest])
        yield f"{len(rest)} more from step {rest[0]['depth']} on (--limit {answer['total']} shows all): {names}"


def _ending(answer: Walk, undecided_title: str | None) -> Iterator[str]:
    if answer["truncated"]:
        yield f"Cut at {len(answer['results'])} of {answer['total']} or more (--limit raises it)"
    elif answer["deeper"]:
        yield f"{answer['deeper']} more at the next step (--depth {answer['depth'] + 1})"
    if undecided_title:
        yield from parts.undecided_list(
            answer["undecided"], answer["undecided_total"], answer["limit"], undecided_title
        )
        if farther := max(0, answer["skipped_low_confidence"] - answer["undecided_total"]):
            yield f"{counted(farther, 'undecided site')} may use its dependents (--confidence fuzzy_name follows them)"
    yield from parts.may_be_live(answer["may_be_live"])
    yield from parts.section_list(answer["sections"])
    yield from parts.traced_note(row["site"] for row in answer["results"])


def path_text(answer: Paths) -> Iterator[str]:
    start, end = answer["start"]["qualifiedName"], answer["end"]["qualifiedName"]
    if not answer["results"]:
        yield f"No chain of calls from {start} to {end} within {counted(answer['depth'], 'step')}"
        if answer["reverse"]:
            yield "There is one the other way"
        yield from parts.undecided_list(answer["undecided"], answer["undecided_total"], None, "undecided on the way")
        if met := answer["skipped_low_confidence"]:
            yield f"{counted(met, 'call')} on the way could not be followed (--confidence fuzzy_name guesses by name)"
    for chain in answer["results"]:
        yield f"{start} to {end} in {counted(len(chain), 'step')}"
        for row in chain:
            site = row["site"]
            yield "  " + "  ".join(
                filter(None, [place(site), site["source"], f"-> {row['qualifiedName']}", parts.tag(site)])
            )
    if answer["truncated"]:
        yield "There are more chains as short (--limit raises it)"
    yield from parts.traced_note(row["site"] for chain in answer["results"] for row in chain)
