"""Writes a snapshot to a store. Its id is a hash of its records, so a publish can be repeated or taken up again."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from hashlib import blake2b
from itertools import groupby
from typing import Any, NamedTuple

from callsite.backends.surreal import catalogue
from callsite.backends.surreal.connection import RecordID, Store
from callsite.backends.surreal.full_text import search_records, search_totals
from callsite.schema import published
from callsite.schema.fields import fields_of
from callsite.schema.keys import id_text
from callsite.schema.published import Published
from callsite.schema.records import CodeIndexSnapshot, CodeObject, CodeRelation, CodeText, SnapshotStatus
from callsite.store.export import TextOf, records

BATCH_ROWS = 1000
BATCH_CHARS = 2**20
_TABLES = {table.record_type: table for table in published.ROW_TABLES}

Keyed = tuple[str | int, Any]
"""A record, after the part of its id that tells it from the others of its snapshot."""


class Outcome(NamedTuple):
    snapshot: CodeIndexSnapshot
    rows: int
    """How many were sent. None are, if the store already has the snapshot."""


def publish(
    store: Store, db: sqlite3.Connection, text_of: TextOf, repository: str, progress: Callable[[str, int, int], None]
) -> Outcome:
    snapshot, total = _described(db, text_of, repository)
    known = [one for one in catalogue.published(store) if one.repository == repository]
    ready = [one for one in known if one.status == SnapshotStatus.READY]
    store.define(published.definitions())
    if ready and ready[0].id == snapshot.id:
        return Outcome(ready[0], 0)
    sent = 0
    if snapshot.id not in {one.id for one in ready}:
        _save(store, snapshot._replace(status=SnapshotStatus.BUILDING))
        for table, batch in _batches(_keyed(db, text_of)):
            insert(store, table, snapshot.id, batch)
            sent += len(batch)
            progress("publishing", min(sent, total), total)
    return Outcome(_save(store, snapshot), sent)


def insert(store: Store, table: Published, snapshot: str, batch: Sequence[Keyed]) -> None:
    """Write these records. One that an interrupted publish has written already stays as it is."""
    owner = RecordID(published.SNAPSHOT.name, snapshot)
    rows = [
        {**_row(record, snapshot), "id": RecordID(table.name, [snapshot, key]), "snapshotId": owner}
        for key, record in batch
    ]
    verb = "INSERT RELATION" if table.is_relation else "INSERT"
    # Not INSERT IGNORE, with which SurrealDB 3 also skips, in silence, each row that the schema rejects.
    statement = f"{verb} INTO {table.name} $rows ON DUPLICATE KEY UPDATE snapshotId = $owner RETURN NONE"
    store.ask(statement, rows=rows, owner=owner)


def _described(db: sqlite3.Connection, text_of: TextOf, repository: str) -> tuple[CodeIndexSnapshot, int]:
    """The snapshot's own record, and about how many rows it has."""
    found = records(db, text_of, guesses=False)
    snapshot = next(found)
    assert isinstance(snapshot, CodeIndexSnapshot)
    digest, total = blake2b(repr((snapshot.revision, snapshot.format_version)).encode(), digest_size=8), 0
    for record in found:
        digest.update(repr(tuple(record)).encode())
        total += 1
    texts, words = search_totals(db)
    counts = snapshot.counts | {"searchTexts": texts, "searchWords": words}
    return snapshot._replace(
        id=f"{repository}-{digest.hexdigest()}", repository=repository, counts=counts
    ), total + texts


def _save(store: Store, snapshot: CodeIndexSnapshot) -> CodeIndexSnapshot:
    snapshot = snapshot._replace(published_at=catalogue.now())
    record = RecordID(published.SNAPSHOT.name, snapshot.id)
    store.ask("UPSERT $record CONTENT $row RETURN NONE", record=record, row=_row(snapshot, "") | {"id": record})
    return snapshot


def _keyed(db: sqlite3.Connection, text_of: TextOf) -> Iterator[Keyed]:
    for number, record in enumerate(records(db, text_of, guesses=False)):
        if isinstance(record, CodeObject):
            yield id_text(record.id), record
        elif isinstance(record, CodeText):
            yield record.path, record
        elif not isinstance(record, CodeIndexSnapshot):
            yield number, record
    yield from search_records(db)


def _batches(keyed: Iterator[Keyed]) -> Iterator[tuple[Published, list[Keyed]]]:
    for record_type, group in groupby(keyed, lambda one: type(one[1])):
        batch: list[Keyed] = []
        chars = 0
        for key, record in group:
            batch.append((key, record))
            chars += 0 if record_type is CodeRelation else sum(len(v) for v in record if isinstance(v, str | bytes))
            if len(batch) == BATCH_ROWS or chars > BATCH_CHARS:
                yield _TABLES[record_type], batch
                batch, chars = [], 0
        if batch:
            yield _TABLES[record_type], batch


def _row(record: Any, snapshot: str) -> dict[str, Any]:
    row = {}
    for field, value in zip(fields_of(type(record)), record, strict=True):
        if value is None:
            continue
        if field.is_id:
            value = RecordID(published.OBJECT.name, [snapshot, id_text(value)])
        elif isinstance(value, StrEnum):
            value = value.value
        elif isinstance(value, str):
            value = _storable(value)
        elif isinstance(value, tuple):
            value = [_storable(item) for item in value]
        row[field.json_name] = value
    return row


def _storable(text: str) -> str:
    """SurrealDB's strings cannot hold a NUL."""
    return text.replace("\0", "\ufffd")
