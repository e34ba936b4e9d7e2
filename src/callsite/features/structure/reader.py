"""Reads back what only a local index has of the structure: the links between files, and the depths of steps."""

from __future__ import annotations

from callsite.features.structure.membership import MEMBERSHIP
from callsite.features.structure.sql import statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from sqlite3 import Connection
    from typing import Any

    from callsite.features.structure.results import Link, Process, ProcessStep
    from callsite.graph.reads import Node, Reads


class Structure:
    """Reads the structure for one answer. The connection must have the `structure` stratum up to date."""

    def __init__(self, db: Connection, reads: Reads) -> None:
        self._db = db
        self._reads = reads

    def links(self, homes: Mapping[str, str]) -> list[Link]:
        """Sums the links between files into links between their `homes`, the strongest first.

        Other files are left out.
        """
        sums: dict[tuple[str, str], int] = {}
        for path, target, symbols in self._rows("links"):
            if path in homes and target in homes and homes[path] != homes[target]:
                sums[homes[path], homes[target]] = sums.get((homes[path], homes[target]), 0) + symbols
        ranked = sorted(sums, key=lambda pair: (-sums[pair], pair))
        return [{"source": source, "target": target, "symbols": sums[source, target]} for source, target in ranked]

    def process(self, process: Node) -> Process:
        members = self._reads.relations_to([process.id], MEMBERSHIP)
        entry_id = next(edge.source for edge in members if edge.order == 0)
        rows = self._rows("steps", process.id)
        nodes = self._reads.objects([entry_id, *(row[0] for row in rows)])
        chain = [nodes[entry_id]]
        steps: list[ProcessStep] = []
        for member, depth, path, line, column, resolution, confidence in rows:
            chain[depth:] = [nodes[member]]
            steps.append(
                {
                    **nodes[member].described(),
                    "parent": chain[depth - 1].selector,
                    "depth": depth,
                    "site": {
                        "path": path,
                        "line": line,
                        "column": column,
                        "resolution": resolution,
                        "confidence": confidence,
                    },
                }
            )
        return {
            "selector": process.key,
            "name": process.name,
            "summary": process.summary or "",
            "entry": chain[0].described(),
            "steps": steps,
        }

    def _rows(self, name: str, *values: object) -> list[Any]:
        return self._db.execute(statement(name), values).fetchall()
