"""The diagrams of the queries that belong to no feature. A feature keeps its own in its folder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.queries.walks.diagrams import walk_diagram
from callsite.text.diagrams import Diagram, Diagrams

if TYPE_CHECKING:
    from callsite.graph.results import Site
    from callsite.queries.neighbours.results import Callees, Dependencies, Implementors
    from callsite.queries.uses.results import Uses
    from callsite.queries.walks.results import Paths, Reached, Walk


def _uses(answer: Uses) -> Diagram:
    diagram = Diagram(answer)
    subject = diagram.box(answer["symbol"], subject=True)
    _add_users(diagram, subject, answer["results"])
    if requested := answer["requested"]:
        _add_users(diagram, subject, requested["results"])
    return diagram


def _add_users(diagram: Diagram, subject: str, sites: list[Site]) -> None:
    for site in sites:
        is_file = site["enclosingSelector"].startswith("file:")
        user = {"selector": site["enclosingSelector"], "qualifiedName": site["path" if is_file else "enclosing"]}
        user_id = diagram.box({**user, "kind": "file" if is_file else None, "path": site["path"], "test": site["test"]})
        diagram.arrow(user_id, subject, site)


def _callees(answer: Callees) -> Diagram:
    diagram = Diagram(answer)
    subject = diagram.box(answer["symbol"], subject=True)
    for site in answer["results"]:
        diagram.arrow(subject, diagram.box(site["target"]), site)
    return diagram


def _implementors(answer: Implementors) -> Diagram:
    diagram = Diagram(answer)
    diagram.box(answer["symbol"], subject=True)
    for row in answer["results"]:
        diagram.box(row)
    for row in answer["results"]:
        diagram.arrow(row["selector"], diagram.box_or_subject(row["parent"], answer["symbol"]), row)
    return diagram


def _trace(answer: Walk) -> Diagram:
    return walk_diagram(answer, [answer["symbol"]], outward=True)


def _paths(answer: Paths) -> Diagram:
    diagram = Diagram({**answer, "total": 0})
    start = diagram.box(answer["start"], subject=True)
    if not answer["results"]:
        diagram.box(answer["end"], subject=True)
    for chain in answer["results"]:
        _chain(diagram, start, chain)
    return diagram


def _chain(diagram: Diagram, previous: str, chain: list[Reached]) -> None:
    for row in chain:
        diagram.arrow(previous, diagram.box(row, subject=row is chain[-1]), row["site"])
        previous = row["selector"]


def _dependencies(answer: Dependencies) -> Diagram:
    diagram = Diagram(answer)
    subject = diagram.box(answer["symbol"], subject=True)
    for row in answer["results"]:
        selector = row["selector"] or row["name"]
        kind = "outside" if row["outside"] else selector.partition(":")[0]
        other = diagram.box({"selector": selector, "qualifiedName": row["name"], "kind": kind, "test": row["test"]})
        ends = (subject, other) if row["direction"] == "out" else (other, subject)
        diagram.arrow(*ends, {"relationKind": "uses", "path": row["path"], "line": row["line"]}, str(row["sites"]))
    return diagram


DIAGRAMS: Diagrams = {
    "callers": _uses,
    "refs": _uses,
    "callees": _callees,
    "implementors": _implementors,
    "trace": _trace,
    "path": _paths,
    "deps": _dependencies,
}
"""An arrow always points from the user to what it uses."""
