"""The notes and documents that point at something. This is on the query path, so it reads rows and nothing else."""

from __future__ import annotations

from callsite.query.statements import statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from sqlite3 import Connection

    from callsite.query.reads import Node, Reads
    from callsite.query.results import SectionRow

MAX_STATUS_CHARS = 30


def backlinks(
    connect: Callable[[], Connection], reads: Reads, subjects: Sequence[Node], *, around: bool = False
) -> list[SectionRow]:
    """One row for each note or document and each way that it points, refs first.

    Links to the subjects' parts count. With `around`, so do refs to their class or file: what governs the whole
    governs the part.
    """
    own = {node.id for node in subjects}
    parts = {node.id for subject in subjects for node in reads.contents(subject)}
    wholes = _wholes(reads, subjects) - parts if around else set()
    rows: dict[tuple[object, ...], SectionRow] = {}
    found = connect().execute(statement("notes", "pointing_at"), [str([*own | parts | wholes])]).fetchall()
    for source, key, kind, name, note_type, status, path, line, field, resolution, by_model, target in found:
        if source in parts or (target in wholes and not field):
            continue
        if kind == "note":
            state = f" ({str(status)[:MAX_STATUS_CHARS]})" if status else ""
            text = f'{note_type or "note"} "{name}"{state}: {field or "mentions"}'
        else:
            text = f'section "{name}": mentions' if kind == "section" else "mentions"
        if target not in own and (node := reads.object(target)):
            text += f" {node.qualified_name}"
        text += " (said by a model)" if by_model else " (by name)" if resolution == "heuristic" else ""
        rows.setdefault((path, field, target), {"selector": key, "path": path, "line": line, "text": text})
    return list(rows.values())


def _wholes(reads: Reads, subjects: Sequence[Node]) -> set[int]:
    ids: set[int] = set()
    level = list(subjects)
    while level := list(reads.objects(node.parent for node in level if node.parent is not None).values()):
        ids.update(node.id for node in level)
    return ids
