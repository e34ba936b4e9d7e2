"""What a refusal offers to choose from."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.nodes import Node

MAX_CANDIDATES = 50


def candidates(nodes: Iterable[Node]) -> list[dict[str, object]]:
    return [dict(node.described()) for node in list(nodes)[:MAX_CANDIDATES]]
