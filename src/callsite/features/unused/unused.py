"""`callsite unused`."""

from __future__ import annotations

from callsite.features.unused import query
from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.text import parts
from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.features.unused.results import Unused, UnusedSymbol
    from callsite.operations.session import Session


def _text(answer: Unused) -> Iterator[str]:
    rows = answer["results"]
    yield counted(answer["total"], "unused symbol")
    yield from table(map(_cells, rows), aligned=False)
    if answer["truncated"]:
        yield f"  {answer['total'] - len(rows)} not listed (--limit {answer['total']} lists all)"
    if public := answer["public_left_out"]:
        yield f"Not listed: {counted(public, 'public symbol')} that the repository itself does not use (--public)"
    if generated := answer["generated_left_out"]:
        yield f"Not listed: {counted(generated, 'symbol')} in generated files (name a file to list its own)"
    yield from parts.unread_list([file for file in answer["unread"] if not file["lines"]])


def _cells(row: UnusedSymbol) -> list[str]:
    users = f"[used only by {', '.join(row['used_by'])}]" if row["used_by"] else ""
    return [place(row), row["qualifiedName"], f"{row['kind']}, {counted(row['lines'], 'line')}", users]


@operation(
    "unused",
    arguments={
        "within": Argument("A file or a folder. By default the whole repository.", metavar="PATH"),
        "public": "Also list public symbols, as suits an application.",
    },
    text=_text,
    mcp="Dead code: symbols that no entry point, test or public export can reach.",
    scope=SNAPSHOT,
)
def unused(session: Session, within: str = ".", *, public: bool = False, limit: int | None = None) -> Unused:
    """List the symbols that nothing can reach.

    It holds back whatever may have a user that the graph cannot see: an entry point, a public export, an override of
    an outside base, what a decorator is given, and a name that a string, a template or an undecided site spells.
    """
    session.need("entries")
    return query.unused(session.reads, session.select(within)[0], public=public, limit=limit)
