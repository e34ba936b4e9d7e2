"""What the `node` commands share: their arguments, the notebook of a session, and a write that is then shown."""

from __future__ import annotations

from callsite.operations.declaration import Argument
from callsite.schema.refusals import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from callsite.features.notes.notebook import Notebook
    from callsite.features.notes.results import Note
    from callsite.operations.session import Session

NOTE_ARGUMENTS: dict[str, Argument | str] = {
    "type": "decision, task, topic, or a declared type.",
    "name": "The note's name.",
    "field": Argument("FIELD=VALUE. Refs take names: affects=A.f,B.g (\\, is a comma).", metavar="FIELD=VALUE"),
    "attach": Argument("Copy a file beside the note, for a blob field.", metavar="FIELD=FILE", remote=False),
    "body": Argument("Markdown.", metavar="TEXT"),
}


def notebook(session: Session) -> Notebook:
    from callsite.features.notes.notebook import Notebook

    session.need("notes")
    return Notebook(session.root, session.settings, lambda: session.connection, session.reads)


def written(session: Session, write: Callable[[Notebook], str]) -> Note:
    """Runs a write on a fresh index with other writers kept out, and gives the note whose path it returns."""
    session.need("notes")
    with session.editing():
        session.refresh()
        session.stop_if_cancelled()
        path = write(notebook(session))
        session.refresh()
    book = notebook(session)
    found = book.named(book.settings.key_of(path))
    if not found:
        advice = "See .gitignore, and `include` and `exclude` in callsite.toml"
        raise Refusal("not_indexed", f"{path} was written, but the index leaves it out. {advice}")
    return book.shown(found[0])
