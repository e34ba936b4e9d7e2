"""`callsite node list`."""

from __future__ import annotations

from callsite.features.notes.operations.access import NOTE_ARGUMENTS, notebook
from callsite.features.notes.text import list_text
from callsite.operations.declaration import Argument, operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.features.notes.results import NoteList
    from callsite.operations.session import Session


@operation(
    "node list",
    arguments={**NOTE_ARGUMENTS, "where": Argument("FIELD=VALUE; a ref takes a name.", metavar="FIELD=VALUE")},
    text=list_text,
    mcp="find notes.",
    mcp_defaults={"limit": 30},
)
def node_list(session: Session, *, type: str | None = None, where: Sequence[str] = (), limit: int = 200) -> NoteList:
    """List notes, by type and by the values of their fields.

    A note must meet every condition. An empty value finds the notes that lack the field.
    """
    book = notebook(session)
    found = book.matching(type, where)
    results = [book.listed(path, note_type) for path, note_type in found[:limit]]
    return {"results": results, "total": len(found), "truncated": len(results) < len(found)}
