"""`callsite node update`."""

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
    "node update",
    arguments=NOTE_ARGUMENTS,
    text=written_text,
    mcp="replace fields or body.",
    writes=True,
    scope=(),
)
def node_update(
    session: Session, name: str, *, field: Sequence[str] = (), attach: Sequence[str] = (), body: str | None = None
) -> Note:
    """Change a note's fields or its body.

    A value replaces all that the field held, and an empty one clears it. The rest of the file stays as it is.
    """
    from callsite.features.notes.writer import update

    return written(session, lambda book: update(book, name, field, attach, body))
