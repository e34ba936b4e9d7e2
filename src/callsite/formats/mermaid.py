"""`--format mermaid`: a flowchart that GitHub, GitLab and most Markdown viewers draw."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.text.diagrams import Diagram, caption, is_sure
from callsite.text.lines import harmless


def flowchart(diagram: Diagram) -> Iterator[str]:
    yield "flowchart LR"
    yield from (f"  %% {remark}" for remark in diagram.remarks)
    names = {id: f"n{number}" for number, id in enumerate(diagram.boxes)}
    for id, box in diagram.boxes.items():
        label = _quoted(box["label"])
        yield f"  {names[id]}([{label}])" if box["kind"] == "outside" else f"  {names[id]}[{label}]"
    for arrow in diagram.arrows:
        label = f"|{_quoted(text)}|" if (text := caption(arrow)) else ""
        yield f"  {names[arrow['source']]} {'-->' if is_sure(arrow) else '-.->'}{label} {names[arrow['target']]}"
    yield from (f"  style {names[id]} stroke-width:3px" for id, box in diagram.boxes.items() if box["subject"])


def _quoted(text: str) -> str:
    """Quotes a label. Mermaid reads HTML, Markdown and directives in quotes, so special characters become entities."""
    plain = harmless(" ".join(text.split())) or " "
    return '"' + re.sub(r"[^\w .,/()×…-]|(?<![^\W_])_|_(?![^\W_])", lambda found: f"#{ord(found[0])};", plain) + '"'
