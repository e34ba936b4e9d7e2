"""A snapshot as records, in an order that depends on the graph alone."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any

from callsite.schema.fields import Field, fields_of
from callsite.schema.interchange import Json, to_json
from callsite.schema.records import CodeIndexSnapshot, CodeObject, CodeRelation, Record, SnapshotStatus
from callsite.store.layout import LIST_SEPARATOR
from callsite.store.state import snapshot_id

_EXACT = {"resolution": "'exact'", "confidence": "'exact'"}
_RELATION_SOURCES = (("relations", "1"), ("containment", "1"), ("guesses", "confidence = 'same_module'"))


def records(db: sqlite3.Connection) -> Iterator[Record]:
    """The snapshot, its objects by key, and its relations by site."""
    yield snapshot(db)
    columns = ", ".join(f'"{field.name}"' for field in fields_of(CodeObject))
    yield from _typed(CodeObject, db.execute(f"SELECT {columns} FROM objects ORDER BY key"))
    sources = (f"SELECT {_relation_columns(db, view)} FROM {view} WHERE {only}" for view, only in _RELATION_SOURCES)
    order = ", ".join(f'"{name}"' for name in dict.fromkeys(("path", "line", "column", *CodeRelation._fields)))
    yield from _typed(CodeRelation, db.execute(f"SELECT * FROM ({' UNION ALL '.join(sources)}) ORDER BY {order}"))


def json_records(db: sqlite3.Connection) -> Iterator[Json]:
    snapshot = snapshot_id(db)
    return (to_json(record, snapshot) for record in records(db))


def snapshot(db: sqlite3.Connection) -> CodeIndexSnapshot:
    def count(source: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {source}").fetchone()[0])

    counts = {
        "files": count("objects WHERE object_kind IN ('file', 'document')"),
        "symbols": count("objects WHERE object_kind = 'symbol'"),
        "objects": count("objects"),
        "relations": sum(count(f"{view} WHERE {only}") for view, only in _RELATION_SOURCES),
    }
    query = "SELECT id, root_fingerprint, indexed_at, status, format_version, repository, revision"
    identity, fingerprint, indexed_at, status, *rest = db.execute(f"{query} FROM code_index_snapshot").fetchone()
    return CodeIndexSnapshot(identity, fingerprint, indexed_at, SnapshotStatus(status), counts, *rest)


def _relation_columns(db: sqlite3.Connection, view: str) -> str:
    present = {column[0] for column in db.execute(f"SELECT * FROM {view} LIMIT 0").description}
    return ", ".join(
        f'"{name}"' if name in present else f'{_EXACT.get(name, "NULL")} AS "{name}"' for name in CodeRelation._fields
    )


def _typed(record_type: type[CodeObject | CodeRelation], rows: Iterator[tuple[Any, ...]]) -> Iterator[Record]:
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
