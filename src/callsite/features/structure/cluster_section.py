"""The clusters that hold what was asked about."""

from __future__ import annotations

from callsite.features.structure.membership import clusters_of
from callsite.text.lines import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node
    from callsite.graph.results import Section, SectionRow
    from callsite.operations.session import Session

MAX_ROWS = 5


def section(session: Session, operation: str, subjects: list[Node]) -> Section:
    found = clusters_of(session.reads, subjects) if subjects else []
    rows: list[SectionRow] = [
        {
            "selector": one["selector"],
            "path": None,
            "line": None,
            "text": f"{one['name']} ({counted(len(one['files']), 'file')})",
        }
        for one in found[:MAX_ROWS]
    ]
    cut = f" ({len(rows)} of {len(found)}; clusters lists all)" if len(rows) < len(found) else ""
    return {"name": "clusters", "title": "Clusters" + cut, "rows": rows}
