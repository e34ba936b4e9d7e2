"""`callsite deps`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.queries.neighbours import query
from callsite.text import parts
from callsite.text.lines import table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.operations.session import Session
    from callsite.queries.neighbours.results import Dependencies, Dependency

WAY_CHARS = 2200
NAMES_CHARS = 70


def _text(answer: Dependencies) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    for way, title in ("out", "Depends on"), ("in", "Used by"):
        if answer["direction"] in (way, "both"):
            rows = [row for row in answer["results"] if row["direction"] == way]
            yield f"{title} {len(rows)} (with the count of sites)" if rows else f"{title} 0"
            yield from _way(rows, unbounded=answer["limit"] is not None)
    if answer["total"] > len(answer["results"]):
        yield f"{answer['total'] - len(answer['results'])} not listed (--limit {answer['total']} lists all)"
    yield from parts.undecided_list(
        answer["undecided"], answer["undecided_total"], answer["limit"], "imports not found"
    )


def _way(rows: list[Dependency], *, unbounded: bool) -> Iterator[str]:
    own = [row for row in rows if unbounded or not (row["outside"] or row["test"])]
    kept = own if unbounded else parts.within(own, WAY_CHARS, lambda row: len("  ".join(_cells(row))))
    yield from table(map(_cells, kept), aligned=False)
    rest = {
        "more": own[len(kept) :],
        "outside": [row for row in rows if row["outside"] and not unbounded],
        "tests": [row for row in rows if row["test"] and not row["outside"] and not unbounded],
    }
    for label, part in rest.items():
        if part:
            yield f"  {label}: " + parts.joined([f"{row['name']} {row['sites']}" for row in part])


def _cells(row: Dependency) -> list[str]:
    names = parts.within(row["names"], NAMES_CHARS, lambda name: len(name) + 2)
    if len(names) < len(row["names"]):
        names = [*names, "…"]
    return [row["name"], str(row["sites"]), ", ".join(names)]


@operation(
    "deps",
    arguments={
        "direction": Argument("What it uses, what uses it, or both.", metavar="WAY", choices=("out", "in", "both"))
    },
    text=_text,
    mcp="The files and packages that a file, folder or symbol uses, and those that use it, through re-exports.",
    scope=ANYWHERE,
)
def deps(
    session: Session,
    symbol: str,
    *,
    direction: str = "both",
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Dependencies:
    """List the files and packages that a file, a folder or a symbol depends on, and those that depend on it."""
    subject = session.select(symbol)
    session.warn_of_absent_code()
    return query.dependencies(
        session.reads, subject, direction=direction, floor=confidence, limit=limit, no_tests=no_tests
    )
