"""`callsite callees`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, operation
from callsite.queries.neighbours import query
from callsite.text import parts
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.operations.session import Session
    from callsite.queries.neighbours.results import Call, Callees


def _text(answer: Callees) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    yield counted(answer["total"], "call")
    by_target: dict[str, list[Call]] = {}
    for row in answer["results"]:
        by_target.setdefault(row["target"]["selector"], []).append(row)
    home, unbounded = answer["symbol"]["path"], answer["limit"] is not None
    own = [
        [_lines(rows, home), parts.name_of(rows[0]["target"]), place(rows[0]["target"]), parts.tag(rows[0])]
        for rows in by_target.values()
        if rows[0]["target"]["path"]
    ]
    kept = own if unbounded else parts.within(own, parts.SITES_CHARS, lambda cells: len("  ".join(cells)))
    yield from table(kept, aligned=False)
    if len(kept) < len(own):
        yield "  more: " + parts.joined([cells[1] for cells in own[len(kept) :]], parts.FOLDED_CHARS)
    outside = [rows for rows in by_target.values() if not rows[0]["target"]["path"]]
    if outside:
        names = [f"{rows[0]['target']['qualifiedName']} {_lines(rows, home)}" for rows in outside]
        yield "  outside: " + parts.joined(names, float("inf") if unbounded else 2 * parts.FOLDED_CHARS)
    if answer["total"] > len(answer["results"]):
        yield f"  {answer['total'] - len(answer['results'])} not listed (--limit {answer['total']} lists all)"
    yield from parts.undecided_list(answer["undecided"], answer["undecided_total"], answer["limit"], "undecided")
    yield from parts.traced_note(answer["results"])


def _lines(rows: list[Call], home: str | None) -> str:
    return parts.folded(rows, parts.NAMES_CHARS // 2).removeprefix(home if rows[0]["path"] == home and home else "")


@operation(
    "callees",
    text=_text,
    mcp="What a function, class or file calls, each resolved to its definition. Saves a grep for each name in a body.",
    scope=ANYWHERE,
)
def callees(
    session: Session,
    symbol: str,
    *,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Callees:
    """List the calls that are written in a symbol, a file or a folder, each with its target.

    A request or a link has its route as the target.
    """
    session.need("requests")
    subject = session.select(symbol)
    session.warn_of_absent_code()
    return query.callees(session.reads, subject, floor=confidence, limit=limit, no_tests=no_tests)
