"""The diagram of a walk, which `trace` and `impact` share."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.queries.walks.results import Walk
from callsite.text.diagrams import Diagram, Row


def walk_diagram(answer: Walk, subjects: Iterable[Row], *, outward: bool) -> Diagram:
    """Draws each step as an arrow: from its parent if the walk goes `outward`, and else to its parent."""
    diagram = Diagram(answer)
    for subject in subjects:
        diagram.box(subject, subject=True)
    for row in answer["results"]:
        diagram.box(row)
    for row in answer["results"]:
        parent = diagram.box_or_subject(row["parent"], answer["symbol"])
        if outward:
            diagram.arrow(parent, row["selector"], row["site"])
        else:
            diagram.arrow(row["selector"], parent, row["site"])
    return diagram
