"""`callsite node create`."""

from __future__ import annotations

from callsite.features.notes.operations.access import NOTE_ARGUMENTS, written
from callsite.features.notes.text import written_text
from callsite.operations.declaration import operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.features.notes.results import Note
    from callsite.operations.session import Session


@operation(
    "node create",
    arguments=NOTE_ARGUMENTS,
    text=written_text,
    mcp="record a decision, task or topic, linked to code.",
    writes=True,
    scope=(),
)
def node_create(
    session: Session,
    type: str,
    name: str,
    *,
    field: Sequence[str] = (),
    attach: Sequence[str] = (),
    body: str | None = None,
) -> Note:
    """Write a new note.

    A ref's target is a note, a document, a file or a symbol, given by name. If one is missing or ambiguous, nothing is
    written.
    """
    from callsite.features.notes.writer import create

    return written(session, lambda book: create(book, type, name, field, attach, body))
