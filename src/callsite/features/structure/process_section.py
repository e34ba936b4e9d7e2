"""The processes in which what was asked about takes part."""

from __future__ import annotations

from callsite.features.structure.membership import processes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node
    from callsite.graph.results import Section, SectionRow
    from callsite.operations.session import Session

MAX_ROWS = 3


def section(session: Session, operation: str, subjects: list[Node]) -> Section:
    found = processes_of(session.reads, subjects) if subjects else []
    rows: list[SectionRow] = [
        {"selector": one.key, "path": None, "line": None, "text": one.summary or ""} for one in found[:MAX_ROWS]
    ]
    cut = f" ({len(rows)} of {len(found)}; processes lists all)" if len(rows) < len(found) else ""
    return {"name": "processes", "title": "Processes" + cut, "rows": rows}
