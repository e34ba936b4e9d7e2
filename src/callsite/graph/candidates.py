"""What a refusal offers to choose from."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.nodes import Node

MAX_CANDIDATES = 50


def candidates(nodes: Iterable[Node]) -> list[dict[str, object]]:
    listed = list(nodes)
    keys = {node.key for node in listed}
    rows = []
    for node in listed[:MAX_CANDIDATES]:
        row = dict(node.described())
        if f"{node.key}~2" in keys:  # the short selector would name both
            row["selector"] = f"{node.key}~1"
        rows.append(row)
    return rows
