"""`callsite node show`."""

from __future__ import annotations

from callsite.features.notes.operations.access import NOTE_ARGUMENTS, notebook
from callsite.features.notes.text import note_text
from callsite.operations.declaration import operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.features.notes.results import Note
    from callsite.operations.session import Session


@operation("node show", arguments=NOTE_ARGUMENTS, text=note_text, mcp="read one.")
def node_show(session: Session, name: str) -> Note:
    """Show a note: its fields, where its refs point, its body, and what links to it."""
    book = notebook(session)
    return book.shown(book.note(name))
