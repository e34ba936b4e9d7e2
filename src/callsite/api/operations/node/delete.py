"""`callsite node delete`."""

from __future__ import annotations

from callsite.api.declaration import operation
from callsite.api.noting import NOTE_ARGUMENTS, notebook
from callsite.api.text.notes import deleted_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.features.notes.results import Deleted


@operation(arguments=NOTE_ARGUMENTS, text=deleted_text, writes=True, scope=())
def node_delete(session: Session, name: str) -> Deleted:
    """Delete a note, and list the links that it leaves without a target."""
    from callsite.features.notes.writer import delete

    session.need("notes")
    with session.editing():
        session.refresh()
        book = notebook(session)
        note = book.note(name)
        backlinks = book.backlinks(note)
        session.stop_if_cancelled()
        delete(book, note.path)
        session.refresh()
    return {"path": note.path, "backlinks": backlinks}
