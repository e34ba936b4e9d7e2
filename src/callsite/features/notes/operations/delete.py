"""`callsite node delete`."""

from __future__ import annotations

from callsite.features.notes.operations.access import NOTE_ARGUMENTS, notebook
from callsite.features.notes.text import deleted_text
from callsite.operations.declaration import operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.features.notes.results import Deleted
    from callsite.operations.session import Session


@operation("node delete", arguments=NOTE_ARGUMENTS, text=deleted_text, writes=True, scope=())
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
