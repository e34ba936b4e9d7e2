"""The diagram of `impact`."""

from __future__ import annotations

from callsite.features.changes.results import Impact
from callsite.queries.walks.diagrams import walk_diagram
from callsite.text.diagrams import Diagram, Diagrams


def _impact(answer: Impact) -> Diagram:
    if difference := answer.get("diff"):
        return walk_diagram(answer, difference["changes"], outward=False)
    return walk_diagram(answer, [answer["symbol"]], outward=False)


DIAGRAMS: Diagrams = {"impact": _impact}
