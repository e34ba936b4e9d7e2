"""`--format dot`: a graph for Graphviz."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.text.diagrams import Diagram, caption, is_sure
from callsite.text.lines import harmless, place

_STYLES = {"overload": "dashed", "heuristic": "dotted"}


def digraph(diagram: Diagram) -> Iterator[str]:
    yield 'digraph callsite {\n  rankdir=LR\n  node [shape=box, style=rounded, fontname="sans-serif"]'
    if diagram.remarks:
        yield f"  label={_quoted('; '.join(diagram.remarks))}"
    names = {id: f"n{number}" for number, id in enumerate(diagram.boxes)}
    for id, box in diagram.boxes.items():
        look = ", penwidth=2.5" if box["subject"] else ""
        if box["kind"] == "outside":
            look += ", color=gray, fontcolor=gray40"
        yield f"  {names[id]} [label={_quoted(box['label'])}, tooltip={_quoted(id)}{look}]"
    for arrow in diagram.arrows:
        texts = {"label": caption(arrow), "tooltip": " ".join(map(place, arrow["sites"]))}
        attributes = [f"{key}={_quoted(text)}" for key, text in texts.items() if text]
        attributes += [] if is_sure(arrow) else [f"style={_STYLES[arrow['resolution']]}"]
        yield f"  {names[arrow['source']]} -> {names[arrow['target']]} [{', '.join(attributes)}]"
    yield "}"


def _quoted(text: str) -> str:
    plain = harmless(" ".join(text.split()))
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
