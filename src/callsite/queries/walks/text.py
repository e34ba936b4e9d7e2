"""The text of `trace` and `path`: trees and chains, with the site of each step. `impact` shares the trees."""

from __future__ import annotations

from callsite.text import parts
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from callsite.queries.walks.results import Paths, Reached, Walk

TREE_CHARS = 4600
OUTSIDE_CHARS = 900


def trace_text(answer: Walk) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    rows = answer["results"]
    yield f"runs {answer['total']} {extent(answer)} (line of the call> what runs, and where)"
    outside = [row for row in rows if row["kind"] == "outside"]
    tests = [] if answer["limit"] is not None or answer["symbol"]["test"] else [row for row in rows if row["test"]]
    apart = {row["selector"] for row in outside + tests}
    kept, rest = fitting(answer, [row for row in rows if row["selector"] not in apart], _run, TREE_CHARS)
    yield from nested(kept, _run)
    yield from rest
    if outside:
        names = [
            f"{row['qualifiedName']} {place(row['site'])}"
            if row["depth"] == outside[0]["depth"]
            else row["qualifiedName"]
            for row in outside
        ]
        yield "Outside: " + parts.joined(names, OUTSIDE_CHARS if answer["limit"] is None else float("inf"))
    if tests:
        yield f"{len(tests)} in tests: {parts.folded(tests)}"
    if undecided := answer["undecided"]:
        names = list(dict.fromkeys(row["name"] for row in undecided))
        yield f"{answer['undecided_total']} undecided, and not followed (callees lists them): {parts.joined(names)}"
    yield from cuts(answer)
    yield from parts.traced_note(row["site"] for row in rows)


def _run(row: Reached) -> str:
    site = row["site"]
    notes = "[override]" if site["through"] and site["resolution"] == "exact" else _how(row)
    where = f":{row['line']}" if row["path"] == site["path"] else place(row)
    # The site of a closure's call may lie in another file than the row above.
    start = place(site) if row["depth"] > 1 and site["path"] not in row["parent"] else site["line"]
    return f"{start}> " + " ".join(filter(None, [parts.name_of(row), where, notes]))


def extent(answer: Walk) -> str:
    crosses = any(row["site"]["relationKind"] == "requests" for row in answer["results"])
    return f"within {counted(answer['depth'], 'step')}" + (" on each side of a request" if crosses else "")


def fitting(
    answer: Walk, rows: Sequence[Reached], line: Callable[[Reached], str], chars: float
) -> tuple[list[Reached], list[str]]:
    """The nearest rows that fit, and a line that names the rest."""
    chars = chars if answer["limit"] is None else float("inf")
    kept = parts.within(rows, chars, lambda row: len(line(row)) + 2 * row["depth"])
    if not (rest := rows[len(kept) :]):
        return kept, []
    # The entry points say most, and handlers are often namesakes.
    entries_first = sorted(rest, key=lambda row: parts.name_of(row) == row["qualifiedName"])
    names = parts.joined(list(dict.fromkeys(map(parts.name_of, entries_first))))
    return kept, [f"{len(rest)} more from step {rest[0]['depth']} on (--limit {answer['total']} shows all): {names}"]


def nested(rows: Sequence[Reached], line: Callable[[Reached], str], root: str | None = None) -> Iterator[str]:
    """Prints each row under the one that led to it. Given a `root`, it prints only those that came from there."""
    selectors = {root, *(row["selector"] for row in rows)}
    under: dict[str | None, list[Reached]] = {}
    for row in sorted(rows, key=lambda row: (row["site"]["path"], row["site"]["line"], row["site"]["column"])):
        under.setdefault(row["parent"] if row["parent"] in selectors else None, []).append(row)
    stack = [(row, int(root is not None)) for row in reversed(under.get(root, []))]
    while stack:
        row, indent = stack.pop()
        yield "  " * indent + line(row)
        stack += ((child, indent + 1) for child in reversed(under.pop(row["selector"], [])))


def cuts(answer: Walk) -> Iterator[str]:
    if answer["truncated"]:
        yield f"Cut at {len(answer['results'])} of {answer['total']} or more (--limit raises it)"
    elif answer["deeper"]:
        yield f"{answer['deeper']} more at the next step (--depth {answer['depth'] + 1})"


def path_text(answer: Paths) -> Iterator[str]:
    start, end = answer["start"]["qualifiedName"], answer["end"]["qualifiedName"]
    if not answer["results"]:
        yield f"No chain of calls from {start} to {end} within {counted(answer['depth'], 'step')}"
        if answer["reverse"]:
            yield "There is one the other way"
        yield from parts.undecided_list(answer["undecided"], answer["undecided_total"], None, "undecided on the way")
        if met := answer["skipped_low_confidence"]:
            yield f"{counted(met, 'call')} on the way could not be followed (--confidence fuzzy_name guesses by name)"
    for position, chain in enumerate(answer["results"]):
        lines, first = _chain(chain), _chain(answer["results"][0])
        yield "or" if position else f"{start} to {end} in {counted(len(chain), 'step')}"
        for at, line in enumerate(lines):
            if not position or line != first[at]:
                yield line
            elif not at or lines[at - 1] != first[at - 1]:
                yield "  … as in the first"
    if answer["truncated"]:
        yield "There are more chains as short (--limit raises it)"
    yield from parts.traced_note(row["site"] for chain in answer["results"] for row in chain)


def _chain(chain: Sequence[Reached]) -> list[str]:
    rows = ([place(row["site"]), row["site"]["source"], f"-> {parts.name_of(row)}", _how(row)] for row in chain)
    return list(table(rows, aligned=False))


def _how(row: Reached) -> str:
    is_passed = row["site"]["relationKind"] == "references" and row["kind"] != "property"
    return "[passed on]" if is_passed else parts.tag(row["site"])
