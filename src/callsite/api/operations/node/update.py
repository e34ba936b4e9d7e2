"""`callsite node update`."""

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
