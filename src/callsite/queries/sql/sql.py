"""`callsite sql`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.queries.sql import query
from callsite.queries.sql.query import Rows
from callsite.text.lines import table

if TYPE_CHECKING:
    from callsite.operations.session import Session


def _text(answer: Rows) -> Iterator[str]:
    cells = (["NULL" if value is None else str(value) or '""' for value in row] for row in answer["rows"])
    yield from table([answer["columns"], *cells], indent="")
    if answer["truncated"]:
        yield f"Cut at {len(answer['rows'])} rows (--limit raises it)"
    elif not answer["rows"]:
        yield "No rows"


@operation(
    "sql",
    arguments={
        "statement": Argument("One SELECT. Without it, the views are listed.", metavar="STATEMENT"),
        "seconds": Argument("How long the statement may run.", metavar="SECONDS", remote=False),
    },
    text=_text,
    mcp="Read-only SQLite over the graph, for what no other tool asks. With no statement, lists the views.",
    scope=SNAPSHOT,
)
def sql(session: Session, statement: str | None = None, *, limit: int = 100, seconds: float = 5) -> Rows:
    """Run one read-only SQL statement over the graph's views."""
    if statement is None:
        return query.views(session.connection)
    session.need(*(name for name in session.wiring.strata.names() if name != "search"))
    return query.run(session.connection, statement, limit=limit, seconds=seconds)
