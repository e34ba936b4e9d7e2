"""A snapshot as records, in an order that depends on the graph alone."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any

from callsite.schema.fields import Field, fields_of
from callsite.schema.interchange import Json, to_json
from callsite.schema.records import (
    CodeIndexSnapshot,
    CodeObject,
    CodeOpenSite,
    CodeRelation,
    CodeString,
    CodeText,
    Record,
    SnapshotStatus,
)
from callsite.store.layout import LIST_SEPARATOR
from callsite.store.state import lacks_hierarchy, snapshot_id

TextOf = Callable[[str], str | None]

_BY_SITE = ("path", "line", "column")
_EXACT = {"resolution": "'exact'", "confidence": "'exact'"}
_LEFT_OUT = {"guesses": "reason"}
"""A guess's reason is that of its open site, and no field of the relation."""
_RELATION_SOURCES = (("relations", "1"), ("containment", "1"), ("guesses", "confidence = 'same_module'"))


def records(db: sqlite3.Connection, text_of: TextOf | None = None, *, guesses: bool = True) -> Iterator[Record]:
    """The snapshot, its objects by key, and its relations by site.

    With `text_of` the export is whole: it goes on with all else that answers are made of. `guesses` are the heuristic
    relations that follow from the open sites.
    """
    head = snapshot(db, is_whole=text_of is not None)
    yield head._replace(counts=head.counts | _receiver_count(db))
    yield from _selected(db, CodeObject, "objects", "key")
    views = _RELATION_SOURCES if guesses else _RELATION_SOURCES[:-1]
    sources = (
        f"SELECT {_columns(db, view, CodeRelation._fields, _EXACT, _LEFT_OUT.get(view))} FROM {view} WHERE {only}"
        for view, only in views
    )
    yield from _selected(db, CodeRelation, f"({' UNION ALL '.join(sources)})", *_BY_SITE, *CodeRelation._fields)
    if text_of:
        yield from _selected(db, CodeOpenSite, "open_sites", *_BY_SITE, *CodeOpenSite._fields)
        yield from _selected(db, CodeString, "strings", *_BY_SITE)
        for (path,) in db.execute("SELECT path FROM objects WHERE object_kind IN ('file', 'document') ORDER BY path"):
            if (text := text_of(path)) is not None:
                yield CodeText(path, text)


def _receiver_count(db: sqlite3.Connection) -> dict[str, int]:
    """Records that come from version 0.1.0 have no such count, and readers know them by that."""
    columns = {column[0] for column in db.execute("SELECT * FROM relations LIMIT 0").description}
    if "receiver" not in columns or lacks_hierarchy(db):
        return {}
    return {"receivers": db.execute("SELECT count(receiver) FROM relations").fetchone()[0]}


def json_records(db: sqlite3.Connection, text_of: TextOf | None = None) -> Iterator[Json]:
    snapshot = snapshot_id(db)
    return (to_json(record, snapshot) for record in records(db, text_of))


def _selected(db: sqlite3.Connection, record_type: Any, source: str, *order: str) -> Iterator[Record]:
    columns = _columns(db, source, record_type._fields, {})
    order_by = ", ".join(f'"{name}"' for name in dict.fromkeys(order))
    return _typed(record_type, db.execute(f"SELECT {columns} FROM {source} ORDER BY {order_by}"))


def snapshot(db: sqlite3.Connection, *, is_whole: bool = False) -> CodeIndexSnapshot:
    def count(source: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {source}").fetchone()[0])

    counts = {
        "files": count("objects WHERE object_kind IN ('file', 'document')"),
        "symbols": count("objects WHERE object_kind = 'symbol'"),
        "objects": count("objects"),
        "relations": sum(count(f"{view} WHERE {only}") for view, only in _RELATION_SOURCES),
    }
    if is_whole:
        counts |= {"openSites": count("open_sites"), "strings": count("strings")}
    query = "SELECT id, root_fingerprint, indexed_at, status, format_version, repository, revision"
    identity, fingerprint, indexed_at, status, *rest = db.execute(f"{query} FROM code_index_snapshot").fetchone()
    return CodeIndexSnapshot(identity, fingerprint, indexed_at, SnapshotStatus(status), counts, *rest)


def _columns(
    db: sqlite3.Connection, source: str, fields: Sequence[str], defaults: Mapping[str, str], left_out: str | None = None
) -> str:
    """Lists the columns to select. A view may lack some fields, and so may a file that an earlier release wrote."""
    present = {column[0] for column in db.execute(f"SELECT * FROM {source} LIMIT 0").description} - {left_out}
    return ", ".join(f'"{name}"' if name in present else f'{defaults.get(name, "NULL")} AS "{name}"' for name in fields)


def _typed(record_type: Any, rows: Iterator[tuple[Any, ...]]) -> Iterator[Record]:
    readers = [(place, read) for place, field in enumerate(fields_of(record_type)) if (read := _reader(field))]
    for row in rows:
        values = list(row)
        for place, read in readers:
            if values[place] is not None:
                values[place] = read(values[place])
        yield record_type._make(values)


def _reader(field: Field) -> Callable[[Any], Any] | None:
    if issubclass(field.holds, StrEnum):
        return {word.value: word for word in field.holds}.__getitem__
    if field.holds is tuple:
        return lambda joined: tuple(joined.split(LIST_SEPARATOR)) if joined else ()
    return bool if field.holds is bool else None
