"""The notes and documents that point at something. This is on the query path, so it reads rows and nothing else."""

from __future__ import annotations

from callsite.graph.nodes import rank_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from callsite.graph.reads import Edge, Node, Reads
    from callsite.graph.results import SectionRow

MAX_STATUS_CHARS = 30


def backlinks(reads: Reads, subjects: Sequence[Node], *, around: bool = False) -> list[SectionRow]:
    """Returns a row for each note or document and each way in which it points at the subjects, refs first.

    Links to the subjects' members count. With `around`, so do refs to their class or file.
    """
    own = {node.id for node in subjects}
    parts = {node.id for subject in subjects for node in reads.contents(subject)}
    wholes = _wholes(reads, subjects) - parts if around else set()
    rows: dict[tuple[object, ...], SectionRow] = {}
    edges = reads.relations_to(own | parts | wholes, ("mentions", "ref"))
    nodes = reads.objects({id for edge in edges for id in (edge.source, edge.target)})
    for edge in sorted(edges, key=lambda edge: _rank(edge, nodes[edge.source])):
        if edge.source in parts or (edge.target in wholes and not edge.field):
            continue
        source = nodes[edge.source]
        text = _way(edge, source)
        if edge.target not in own:
            text += f" {nodes[edge.target].qualified_name}"
        if edge.is_model_made:
            text += " (said by a model)"
        elif edge.resolution == "heuristic":
            text += " (by name)"
        row: SectionRow = {"selector": source.key, "path": edge.path, "line": edge.line, "text": text}
        rows.setdefault((edge.path, edge.field, edge.target), row)
    return list(rows.values())


def _rank(edge: Edge, source: Node) -> tuple[object, ...]:
    return edge.field is None, rank_of(edge.confidence), source.kind != "note", edge.site, edge.target


def _way(edge: Edge, source: Node) -> str:
    if source.kind != "note":
        return f'section "{source.name}": mentions' if source.kind == "section" else "mentions"
    state = f" ({source.note_status[:MAX_STATUS_CHARS]})" if source.note_status else ""
    return f'{source.note_type or "note"} "{source.name}"{state}: {edge.field or "mentions"}'


def _wholes(reads: Reads, subjects: Sequence[Node]) -> set[int]:
    ids: set[int] = set()
    level = list(subjects)
    while level := list(reads.objects(node.parent for node in level if node.parent is not None).values()):
        ids.update(node.id for node in level)
    return ids
