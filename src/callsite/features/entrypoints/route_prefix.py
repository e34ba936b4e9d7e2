"""`route:GET /users/<id>`, `route:/users/{id}`, `route:/users/7`: a route as it is declared, or as it is requested."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads

_PARAMETER = r"[:*].*|.*[<{].*"


def select(reads: Reads, text: str) -> list[Node]:
    routes = reads.objects_of_kind("route")
    if exact := [node for node in routes if node.key == f"route:{text}"]:
        return exact
    method, _, path = text.strip().partition(" ") if re.match(r"\s*\w+ ", text) else ("", "", text)
    path = "/" + path.strip().lstrip("/")
    fitting = [node for node in routes if method in ("", "ANY") or node.name.startswith((f"{method.upper()} ", "ANY "))]
    paths = {node: node.name.partition(" ")[2] for node in fitting}
    return (
        [node for node, own in paths.items() if own == path]
        or [node for node, own in paths.items() if own.rstrip("/") == path.rstrip("/")]
        or [node for node, own in paths.items() if _serves(own, path)]
    )


def _serves(declared: str, requested: str) -> bool:
    own, asked = declared.strip("/").split("/"), requested.strip("/").split("/")
    return len(own) == len(asked) and all(
        a == b or re.fullmatch(_PARAMETER, a) for a, b in zip(own, asked, strict=True)
    )
