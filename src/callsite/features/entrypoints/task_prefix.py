"""`task:shop.mail.notify`, `task:notify`: a task by its full name, or by the last parts of that."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads


def select(reads: Reads, text: str) -> list[Node]:
    tasks = reads.objects_of_kind("task")
    return (
        [node for node in tasks if node.key == f"task:{text}"]
        or [node for node in tasks if node.qualified_name == text]
        or [node for node in tasks if node.qualified_name.endswith(f".{text}")]
    )
