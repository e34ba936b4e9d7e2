"""`callsite node show`."""

from __future__ import annotations

from callsite.api.declaration import operation
from callsite.api.noting import NOTE_ARGUMENTS, notebook
from callsite.api.text.notes import note_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.features.notes.results import Note


@operation(arguments=NOTE_ARGUMENTS, text=note_text, mcp="read one.")
def node_show(session: Session, name: str) -> Note:
    """Show a note: its fields, where its refs point, its body, and what links to it."""
    book = notebook(session)
    return book.shown(book.note(name))
