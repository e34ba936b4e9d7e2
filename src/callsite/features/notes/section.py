"""The notes and documents that point at what was asked about."""

from __future__ import annotations

from callsite.features.notes.backlinks import backlinks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node
    from callsite.graph.results import Section
    from callsite.operations.session import Session


def section(session: Session, operation: str, subjects: list[Node]) -> Section:
    rows = backlinks(session.reads, subjects, around=operation != "refs")
    return {"name": "notes", "title": "Notes and documents", "rows": rows}
