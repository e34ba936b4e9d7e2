"""Keeps the full-text rows of the `search` stratum up to date."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from callsite.features.search.query import PASSAGE_LINES
from callsite.features.search.sql import statement
from callsite.graph.words import is_generated, searchable
from callsite.index.changes import Changes

ROW_BITS = 24
MAX_DOCUMENT_CHARS = 2**20
MIN_STRING_CHARS = 2

Row = tuple[str, str, str, str, int, int]
"""Name, context and body; which text that is; the object; and the line, if not the object's own."""


def update(refresh: Changes) -> None:
    db = refresh.db
    for path in sorted({*refresh.changed, *refresh.removed}):
        for (id,) in db.execute(statement("forget_file"), [path]).fetchall():
            db.execute(statement("forget_texts"), [id << ROW_BITS, (id + 1) << ROW_BITS])
    for path in sorted(refresh.changed):
        first = (db.execute(statement("add_file"), [path]).lastrowid or 0) << ROW_BITS
        rows = enumerate(islice(_rows(refresh, path), 2**ROW_BITS), first)
        db.executemany(statement("add_text"), [(id, *row) for id, row in rows])


def _rows(refresh: Changes, path: str) -> Iterator[Row]:
    objects = refresh.db.execute(statement("objects"), [path]).fetchall()
    place = searchable(path.rpartition(".")[0] or path)
    for id, kind, name, qualified_name, docstring, _, _ in objects:
        if name != "<anonymous>":
            owner = searchable(qualified_name.removesuffix(name)) if kind == "symbol" else ""
            yield searchable(name), f"{owner} {place}", "", "name", id, 0
            if docstring:
                yield "", f"{owner} {searchable(name)}", searchable(docstring), "docstring", id, 0
        if kind == "document" and not is_generated(path):
            passages = _passages((refresh.text(path) or "")[:MAX_DOCUMENT_CHARS])
            yield from (("", "", searchable(text), "text", id, line) for line, text in passages)
    # Outer spans come first, so each line is left with the innermost object around it.
    around: dict[int, int] = {}
    for id, kind, name, _, _, start, end in objects:
        if kind == "symbol" and name != "<anonymous>":
            around.update(dict.fromkeys(range(start, end + 1), id))
    file = next((id for id, kind, *_ in objects if kind != "symbol"), 0)
    for line, text in refresh.db.execute(statement("strings"), [path, MIN_STRING_CHARS]).fetchall():
        yield "", "", searchable(text), "string", around.get(line, file), line


def _passages(text: str) -> Iterator[tuple[int, str]]:
    """Paragraphs, with their first lines, cut where they are long."""
    held: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if held and (len(held) == PASSAGE_LINES or not line.strip()):
            yield number - len(held), "\n".join(held)
            held = []
        if line.strip():
            held.append(line)
