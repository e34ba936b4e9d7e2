"""Reads the clusters and processes back. This is on the query path, so it reads rows and nothing else."""

from __future__ import annotations

from callsite.query.neighbours import whole
from callsite.query.statements import statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from sqlite3 import Connection
    from typing import Any

    from callsite.query.reads import Node, Reads
    from callsite.structure.results import Cluster, Link, Process, ProcessStep


class Structure:
    """Of one answer. The connection has the `structure` stratum up to date."""

    def __init__(self, db: Connection, reads: Reads) -> None:
        self._db = db
        self._reads = reads

    def clusters(self, subjects: Sequence[Node] = ()) -> list[Cluster]:
        """All, or those that the subjects are or lie in; those with most of their files first."""
        found: dict[str, Cluster] = {}
        for key, name, path in self._rows("cluster_files"):
            found.setdefault(key, {"selector": key, "name": name, "files": []})["files"].append(path)
        if not subjects:
            return sorted(found.values(), key=lambda cluster: -len(cluster["files"]))
        paths = {file.path for subject in subjects for file in self._reads.files_of(subject)}
        paths.update(path for node in subjects if node.key in found for path in found[node.key]["files"])
        held = {key: len(paths.intersection(cluster["files"])) for key, cluster in found.items()}
        return [found[key] for key in sorted(found, key=lambda key: -held[key]) if held[key]]

    def links(self, homes: Mapping[str, str]) -> list[Link]:
        """Between the homes of the files that have one, the strongest first."""
        sums: dict[tuple[str, str], int] = {}
        for path, target, symbols in self._rows("links"):
            if path in homes and target in homes and homes[path] != homes[target]:
                sums[homes[path], homes[target]] = sums.get((homes[path], homes[target]), 0) + symbols
        ranked = sorted(sums, key=lambda pair: (-sums[pair], pair))
        return [{"source": source, "target": target, "symbols": sums[source, target]} for source, target in ranked]

    def processes(self, subjects: Sequence[Node], limit: int | None) -> tuple[list[Process], int]:
        """All, or those that the subjects are or take part in, the longest first; and their count before the cut."""
        rows = self._rows("processes")
        if rows and subjects and not any(node.kind == "dir" and not node.path for node in subjects):
            ids = [node.id for node in whole(self._reads, subjects)]
            wanted = {*ids, *(id for (id,) in self._rows("processes_with", str(ids)))}
            rows = [row for row in rows if row[0] in wanted]
        rows.sort(key=lambda row: -row[-1])
        return [self._process(*row[:-1]) for row in rows[:limit]], len(rows)

    def _process(self, id: int, key: str, name: str, summary: str, entry_id: int) -> Process:
        rows = self._rows("steps", id)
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
        return {"selector": key, "name": name, "summary": summary, "entry": chain[0].described(), "steps": steps}

    def _rows(self, name: str, *values: object) -> list[Any]:
        return self._db.execute(statement("structure", name), values).fetchall()
