"""An answer as boxes and arrows, which is what Mermaid, Graphviz and the page all draw."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from callsite.text.lines import counted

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
        """Adds a box for the object that a row describes, unless it has one, and returns its id."""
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

    def box_or_subject(self, selector: str, subject: Row) -> str:
        """Returns the id of the selector's box, or that of the subject if the selector has none.

        A parent has no box when the limit cut it, or when it is a part of the subject.
        """
        return selector if selector in self.boxes else self.box(subject, subject=True)

    def arrow(self, source: str, target: str, site: Row, label: str = "") -> None:
        kind, resolution = site.get("relationKind", "calls"), site.get("resolution", "exact")
        kind = site["manner"] if site.get("manner") in ("link", "redirect") else kind
        label = label or ("" if kind == "calls" else kind)
        new = Arrow(source=source, target=target, kind=kind, label=label, resolution=resolution, sites=[])
        arrow = self._arrows.setdefault((source, target, kind, resolution), new)
        if site.get("path"):
            arrow["sites"].append({key: site[key] for key in _SITE_FIELDS if site.get(key) is not None})


Diagrams = Mapping[str, Callable[[Any], Diagram]]
"""From an operation's name to the function that turns its result into a diagram."""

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


def drawn_with(draw: Callable[[Diagram], Any], diagrams: Diagrams) -> dict[str, Callable[[Any], Any]]:
    """The renderers of a format that can draw any diagram."""

    def renderer(diagram_of: Callable[[Any], Diagram]) -> Callable[[Any], Any]:
        return lambda answer: draw(diagram_of(answer))

    return {name: renderer(diagram_of) for name, diagram_of in diagrams.items()}


def caption(arrow: Arrow) -> str:
    """What a static picture writes on an arrow."""
    doubt = {"overload": "one of several", "heuristic": "guess", "dynamic": "seen at run time"}.get(arrow["resolution"])
    count = f"×{len(arrow['sites'])}" if len(arrow["sites"]) > 1 else ""
    return " ".join(filter(None, [arrow["label"], count, doubt and f"({doubt})"]))


def is_sure(arrow: Arrow) -> bool:
    return arrow["resolution"] not in ("overload", "heuristic")
