"""`callsite implementors`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, operation
from callsite.queries.neighbours import query
from callsite.text import parts
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.operations.session import Session
    from callsite.queries.neighbours.results import Implementor, Implementors


def _text(answer: Implementors) -> Iterator[str]:
    yield parts.heading(answer["symbol"])
    is_member = answer["symbol"]["kind"] in ("method", "property", "field", "function")
    yield counted(answer["total"], "override" if is_member else "implementor")
    if answer["symbol"]["selector"].startswith("outside:go:"):
        yield "Only types that embed it are known: its methods are declared outside. Search for their names"
    rows = answer["results"]
    if answer["limit"] is None:
        rows = parts.within(rows, parts.SITES_CHARS, lambda row: len("  ".join(_cells(row))))
    yield from table(map(_cells, rows), aligned=False)
    if rest := answer["results"][len(rows) :]:
        yield f"  {len(rest)} more: {parts.folded(rest, 2 * parts.FOLDED_CHARS)}"
    if answer["total"] > len(answer["results"]):
        yield f"  {answer['total'] - len(answer['results'])} not listed (--limit {answer['total']} lists all)"
    yield from parts.undecided_list(answer["undecided"], answer["undecided_total"], answer["limit"])


def _cells(row: Implementor) -> list[str]:
    via = f"via {row['parent'].partition('#')[2]}" if row["depth"] > 1 else ""
    tag = "[guess by name]" if row["resolution"] == "heuristic" else ""
    return [place(row), row["qualifiedName"], via, tag]


@operation("implementors", text=_text, scope=ANYWHERE)
def implementors(
    session: Session,
    symbol: str,
    *,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Implementors:
    """List what extends or implements a type, or overrides a member, at any depth."""
    subject = session.select(symbol)
    session.warn_of_absent_code()
    return query.implementors(session.reads, subject, floor=confidence, limit=limit, no_tests=no_tests)
