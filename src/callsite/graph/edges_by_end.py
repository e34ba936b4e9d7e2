"""Relations that are read for many objects in one go, and then asked for one object at a time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.graph.reads import Edge, Kinds, Reads


class EdgesByEnd:
    """The relations of some kinds, by their target or, if `outgoing`, by their source."""

    def __init__(self, reads: Reads, kinds: Kinds, *, outgoing: bool = False) -> None:
        self._reads, self._kinds, self._outgoing = reads, kinds, outgoing
        self._edges: dict[int, list[Edge]] = {}

    def read(self, ids: Iterable[int]) -> None:
        if missing := {id for id in ids if id not in self._edges}:
            fetch = self._reads.relations_from if self._outgoing else self._reads.relations_to
            edges = fetch(missing, self._kinds)
            self._edges.update((id, []) for id in missing)
            for edge in edges:
                self._edges[edge.source if self._outgoing else edge.target].append(edge)

    def of(self, id: int) -> list[Edge]:
        if id not in self._edges:
            self.read([id])
        return self._edges[id]
