"""`callsite node create`."""

from __future__ import annotations

from callsite.api.declaration import operation
from callsite.api.noting import NOTE_ARGUMENTS, written
from callsite.api.text.notes import written_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.api.session import Session
    from callsite.features.notes.results import Note


@operation(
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
