"""`command:migrate`, `command:db migrate`: a command by its full name, or by the last words of that."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads


def select(reads: Reads, text: str) -> list[Node]:
    words = " ".join(text.split())
    commands = reads.objects_of_kind("command")
    return (
        [node for node in commands if node.key == f"command:{text}"]
        or [node for node in commands if node.qualified_name == words]
        or [node for node in commands if node.qualified_name.endswith(f" {words}")]
    )
