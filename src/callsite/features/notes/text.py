"""Notes as text."""

from __future__ import annotations

from callsite.text.lines import counted, place, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.features.notes.results import Deleted, Listed, Note, NoteList
    from callsite.graph.results import SectionRow

MAX_BACKLINKS = 30
MAX_VALUE_CHARS = 60


def _value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def written_text(note: Note) -> Iterator[str]:
    yield f"{note['type'] or 'note'}  {note['name']}  {note['path']}"
    rows: list[list[object]] = []
    for name, value in note["fields"].items():
        rows += [[name if not number else " ", line] for number, line in enumerate(_value(value).split("\n"))]
    for name, refs in note["refs"].items():
        rows += [[name, ref["name"], ref["selector"], ref["problem"] and f"({ref['problem']})"] for ref in refs]
    yield from table(rows)
    yield from (f"invalid: {problem}" for problem in note["problems"])


def note_text(note: Note) -> Iterator[str]:
    yield from written_text(note)
    if note["body"].strip():
        # The margin keeps a line of the body from passing for a row of the answer.
        yield from ["", *(f"| {line}" if line else "|" for line in note["body"].strip("\n").split("\n")), ""]
    yield from _backlinks("Linked from", note["backlinks"])


def list_text(answer: NoteList) -> Iterator[str]:
    yield from table(([note["type"], note["name"], _summary(note)] for note in answer["results"]), indent="")
    cut = f", of which {len(answer['results'])} are listed (--limit shows more)" if answer["truncated"] else ""
    yield counted(answer["total"], "note") + cut


def deleted_text(answer: Deleted) -> Iterator[str]:
    yield f"Deleted {answer['path']}"
    yield from _backlinks("Left without a target", answer["backlinks"])


def _summary(note: Listed) -> str:
    values = {name: " ".join(_value(value).split()) for name, value in note["fields"].items()}
    values |= {name: ",".join(ref["name"] for ref in refs) for name, refs in note["refs"].items()}
    return "  ".join(f"{name}={_shortened(text)}" for name, text in values.items())


def _shortened(text: str) -> str:
    return text[:MAX_VALUE_CHARS] + "…" if len(text) > MAX_VALUE_CHARS else text


def _backlinks(title: str, rows: Sequence[SectionRow]) -> Iterator[str]:
    if rows:
        cut = f", the first {MAX_BACKLINKS}" if len(rows) > MAX_BACKLINKS else ""
        yield f"{title} ({len(rows)}{cut})"
        yield from table((place(row), row["text"]) for row in rows[:MAX_BACKLINKS])
