"""The processes in which what was asked about takes part."""

from __future__ import annotations

from callsite.structure.reading import Structure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.query.reads import Node
    from callsite.query.results import Section, SectionRow

OPERATIONS = ("overview", "impact")
STRATA = ("structure",)
MAX_ROWS = 3


def section(session: Session, operation: str, subjects: list[Node]) -> Section:
    found, total = Structure(session.connection, session.reads).processes(subjects, MAX_ROWS) if subjects else ([], 0)
    rows: list[SectionRow] = [
        {"selector": one["selector"], "path": None, "line": None, "text": one["summary"]} for one in found
    ]
    cut = f" ({len(rows)} of {total}; processes lists all)" * (len(rows) < total)
    return {"name": "processes", "title": "Processes" + cut, "rows": rows}
