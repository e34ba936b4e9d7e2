"""Turns results and refusals into the text that every shell shows."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from callsite.schema.refusals import Refusal

    Renderer = Callable[[Any], Iterable[str] | str]
    """Turns a result into lines, or into one text. In the text form each is one row: a line end in it is escaped."""

MAX_COLUMN_WIDTH = 44
"""A longer cell pushes the rest of its own row along, and widens no other."""

MAX_SARIF_RESULTS = 25_000
"""GitHub's code scanning rejects a run that has more."""

# A repository's text is untrusted. A line end in it must not start a row, and an escape sequence or a change of
# writing direction must not reach a terminal as one.
_CONTROLS = [*range(9), *range(10, 32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}" for code in _CONTROLS} | {ord("\n"): "\\n"}


def rendered(renderer: Renderer | None, result: object) -> Iterable[str]:
    lines = renderer(result) if renderer else ()
    return ([lines.removesuffix("\n")] if lines else []) if isinstance(lines, str) else lines


def harmless(line: str) -> str:
    """Escapes control characters, so that a line stays one row. Every shell passes each row it shows through this."""
    return line if line.isprintable() else line.translate(_VISIBLE)


def table(rows: Iterable[Sequence[object]], indent: str = "  ", *, aligned: bool = True) -> Iterator[str]:
    """Rows of cells, two spaces apart. Columns that are empty throughout are left out."""
    cells = [["" if cell is None else harmless(str(cell)) for cell in row] for row in rows]
    widths: dict[int, int] = {}
    for row in cells:
        for column, cell in enumerate(row):
            if cell:
                fits = aligned and len(cell) <= MAX_COLUMN_WIDTH
                widths[column] = max(widths.get(column, 0), len(cell) if fits else 0)
    for row in cells:
        padded = (cell.ljust(widths[column]) for column, cell in enumerate(row) if column in widths)
        yield indent + "  ".join(filter(None, padded)).rstrip()


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def place(row: Mapping[str, Any]) -> str:
    """`path:line`, or as much of that as the row has."""
    path = row.get("path") or ""
    return f"{path}:{row['line']}" if path and row.get("line") else path


def refusal_text(refusal: Refusal) -> Iterator[str]:
    yield f"error: {refusal.message}"
    yield from table(map(_candidate_cells, refusal.candidates))


def _candidate_cells(candidate: Mapping[str, Any]) -> list[object]:
    where = place(candidate)
    if candidate.get("path") and candidate["path"] in candidate.get("selector", ""):
        where = f"line {candidate['line']}" if candidate.get("line") else ""
    return [candidate.get("selector"), candidate.get("kind"), where, candidate.get("source"), candidate.get("reason")]
