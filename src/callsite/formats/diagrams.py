"""An answer as nodes and edges, which is what Mermaid, Graphviz and the page all draw."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from callsite.text.lines import counted

if TYPE_CHECKING:
    from callsite.features.structure.results import Clusters, Processes
    from callsite.queries.neighbours.results import Callees, Dependencies, Implementors
    from callsite.queries.uses.results import Uses
    from callsite.queries.walks.results import Paths, Reached, Walk

Row = Mapping[str, Any]


class Box(TypedDict):
    """`id` is a selector, where the thing has one. A `subject` is what was asked about."""

    id: str
    label: str
    kind: str | None
    path: str | None
    line: int | None
    test: bool
    subject: bool


class Arrow(TypedDict):
    """It stands for all `sites` of one kind and resolution between two boxes."""

    source: str
    target: str
    kind: str
    label: str
    resolution: str
    sites: list[dict[str, Any]]


class Diagram:
    def __init__(self, answer: Row) -> None:
        self.boxes: dict[str, Box] = {}
        self._arrows: dict[tuple[str, str, str, str], Arrow] = {}
        self.remarks = list(_left_out(answer))
        """What the answer knows of, and the picture does not show."""

    @property
    def arrows(self) -> list[Arrow]:
        return list(self._arrows.values())

    def box(self, row: Row, *, subject: bool = False) -> str:
        """Of a row that describes an object."""
        box: Box = {
            "id": row["selector"],
            "label": row["qualifiedName"],
            "kind": row.get("kind"),
            "path": row.get("path"),
            "line": row.get("line"),
            "test": row.get("test", False),
            "subject": subject,
        }
        return self.boxes.setdefault(box["id"], box)["id"]

    def arrow(self, source: str, target: str, site: Row, label: str = "") -> None:
        kind, resolution = site.get("relationKind", "calls"), site.get("resolution", "exact")
        label = label or ("" if kind == "calls" else kind)
        new = Arrow(source=source, target=target, kind=kind, label=label, resolution=resolution, sites=[])
        arrow = self._arrows.setdefault((source, target, kind, resolution), new)
        if site.get("path"):
            arrow["sites"].append({key: site[key] for key in _SITE_FIELDS if site.get(key) is not None})


_SITE_FIELDS = ("path", "line", "column", "name", "source", "confidence", "through")


def _left_out(answer: Row) -> list[str]:
    remarks = []
    if (cut := answer.get("total", 0) - len(answer.get("results", ()))) > 0:
        remarks.append(f"{cut} more are not drawn")
    if undecided := answer.get("undecided_total"):
        remarks.append(f"{counted(undecided, 'undecided site')} not drawn")
    if deeper := answer.get("deeper"):
        remarks.append(f"{deeper} more at the next step")
    return remarks


def _uses(answer: Uses) -> Diagram:
    diagram = Diagram(answer)
    subject = diagram.box(answer["symbol"], subject=True)
    for site in answer["results"]:
        is_file = site["enclosingSelector"].startswith("file:")
        user = {"selector": site["enclosingSelector"], "qualifiedName": site["path" if is_file else "enclosing"]}
        user_id = diagram.box({**user, "kind": "file" if is_file else None, "path": site["path"], "test": site["test"]})
        diagram.arrow(user_id, subject, site)
    return diagram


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
        diagram.arrow(row["selector"], _drawn(diagram, row["parent"], answer["symbol"]), row)
    return diagram


def _drawn(diagram: Diagram, selector: str, subject: Row) -> str:
    """A parent that the limit cut, or that is a part of the subject, is drawn as the subject."""
    return selector if selector in diagram.boxes else diagram.box(subject, subject=True)


def _walk(answer: Walk, *, outward: bool) -> Diagram:
    diagram = Diagram(answer)
    difference: Any = answer.get("diff")
    for row in difference["changes"] if difference else [answer["symbol"]]:
        diagram.box(row, subject=True)
    for row in answer["results"]:
        diagram.box(row)
    for row in answer["results"]:
        ends = _drawn(diagram, row["parent"], answer["symbol"]), row["selector"]
        diagram.arrow(*(ends if outward else ends[::-1]), site=row["site"])
    return diagram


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


MAX_CLUSTER_FILES = 30
LINKS_PER_BOX = 2
"""Nearly all clusters touch, so each shows only what it leans on most."""


def _clusters(answer: Clusters) -> Diagram:
    diagram = Diagram(answer)
    if answer["inside"]:
        files = answer["results"][0]["files"]
        for path in files[: answer["limit"] or MAX_CLUSTER_FILES]:
            diagram.box({"selector": f"file:{path}", "qualifiedName": path, "kind": "file", "path": path})
        if cut := len(files) - len(diagram.boxes):
            diagram.remarks.append(f"{counted(cut, 'file')} not drawn")
    else:
        for cluster in answer["results"]:
            diagram.box({"selector": cluster["selector"], "qualifiedName": cluster["name"], "kind": "cluster"})
    drawn = dict.fromkeys(diagram.boxes, 0)
    links = [link for link in answer["links"] if link["source"] in drawn and link["target"] in drawn]
    for link in links:
        if drawn[link["source"]] < LINKS_PER_BOX:
            drawn[link["source"]] += 1
            diagram.arrow(link["source"], link["target"], {"relationKind": "uses"}, str(link["symbols"]))
    if cut := len(links) - sum(drawn.values()):
        diagram.remarks.append(f"{counted(cut, 'weaker link')} not drawn")
    return diagram


def _processes(answer: Processes) -> Diagram:
    diagram = Diagram(answer)
    for process in answer["results"]:
        diagram.box(process["entry"], subject=True)
        for step in process["steps"]:
            diagram.arrow(step["parent"], diagram.box(step), step["site"])
    return diagram


DIAGRAMS: dict[str, Callable[[Any], Diagram]] = {
    "callers": _uses,
    "refs": _uses,
    "callees": _callees,
    "implementors": _implementors,
    "impact": lambda answer: _walk(answer, outward=False),
    "trace": lambda answer: _walk(answer, outward=True),
    "path": _paths,
    "deps": _dependencies,
    "clusters": _clusters,
    "processes": _processes,
}
"""By the name of the operation. An arrow always points from the user to what it uses."""


def drawn_with(draw: Callable[[Diagram], Any]) -> dict[str, Callable[[Any], Any]]:
    """The renderers of a format that can draw any diagram."""

    def renderer(diagram_of: Callable[[Any], Diagram]) -> Callable[[Any], Any]:
        return lambda answer: draw(diagram_of(answer))

    return {name: renderer(diagram_of) for name, diagram_of in DIAGRAMS.items()}


def caption(arrow: Arrow) -> str:
    """What a static picture writes on an arrow."""
    doubt = {"overload": "one of several", "heuristic": "guess", "dynamic": "seen at run time"}.get(arrow["resolution"])
    count = f"×{len(arrow['sites'])}" if len(arrow["sites"]) > 1 else ""
    return " ".join(filter(None, [arrow["label"], count, doubt and f"({doubt})"]))


def is_sure(arrow: Arrow) -> bool:
    return arrow["resolution"] not in ("overload", "heuristic")
