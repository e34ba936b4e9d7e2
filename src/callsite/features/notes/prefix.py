"""The selector `note:NAME`, which finds a note by its name in upper or lower case."""

from __future__ import annotations

from callsite.graph.words import folded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.graph.reads import Node, Reads


def select(reads: Reads, text: str) -> list[Node]:
    reads.prepare("notes")
    named = reads.objects_named([text.rpartition("/")[2]])
    if exact := [node for node in named if node.key == f"note:{text}"]:
        return exact
    notes = reads.objects_of_kind("note")
    return [note for note in notes if folded(text) in (folded(note.name), folded(note.key.removeprefix("note:")))]
