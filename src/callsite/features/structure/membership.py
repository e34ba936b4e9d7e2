"""The clusters and processes that something takes part in, from the `member_of` relations of any store."""

from __future__ import annotations

from callsite.queries.neighbours.query import whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.features.structure.results import Cluster
    from callsite.graph.reads import Node, Reads

MEMBERSHIP = ("member_of",)


def clusters_of(reads: Reads, subjects: Sequence[Node] = ()) -> list[Cluster]:
    """Returns the clusters that are or hold the subjects, those with most of their files first.

    With no subjects, it returns all clusters.
    """
    nodes = sorted(reads.objects_of_kind("cluster"), key=lambda node: node.key)
    found: dict[int, Cluster] = {node.id: {"selector": node.key, "name": node.name, "files": []} for node in nodes}
    for edge in sorted(reads.relations_to(found, MEMBERSHIP), key=lambda edge: edge.order or 0):
        found[edge.target]["files"].append(edge.path)
    if not subjects:
        return sorted(found.values(), key=lambda cluster: -len(cluster["files"]))
    paths = {file.path for subject in subjects for file in reads.files_of(subject)}
    paths.update(path for node in subjects if node.id in found for path in found[node.id]["files"])
    held = {id: len(paths.intersection(cluster["files"])) for id, cluster in found.items()}
    return [found[id] for id in sorted(found, key=lambda id: -held[id]) if held[id]]


def processes_of(reads: Reads, subjects: Sequence[Node] = ()) -> list[Node]:
    """Returns the processes that are or include the subjects, the longest first. With no subjects, it returns all."""
    found = reads.objects_of_kind("process")
    if found and subjects and not any(node.kind == "dir" and not node.path for node in subjects):
        ids = {node.id for node in whole(reads, subjects)}
        wanted = ids | {edge.target for edge in reads.relations_from(ids, MEMBERSHIP)}
        found = [process for process in found if process.id in wanted]
    lengths = {process.id: 0 for process in found}
    for edge in reads.relations_to(lengths, MEMBERSHIP):
        lengths[edge.target] += 1
    return sorted(found, key=lambda process: (-lengths[process.id], process.key))
