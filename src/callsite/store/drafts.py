"""Making an index file. It is built as a draft beside its place, so that no reader ever sees it half made."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from callsite.schema.records import FORMAT_VERSION, SnapshotStatus
from callsite.store import layout
from callsite.store.database import connect, is_damage, remove
from callsite.store.state import check_is_index

_FILLING_KIB, _SORTING_KIB = 6 * 2**10, 16 * 2**10
"""The page cache. It is small while rows are added, since each worker that is forked then would keep a copy."""


@contextmanager
def new_index(location: str, snapshot_id: str, revision: str | None = None) -> Iterator[sqlite3.Connection]:
    """Gives empty tables to fill, in a transaction. They then get their indexes, and replace what was there."""
    with _draft(location) as db:
        db.execute("BEGIN")
        for table in layout.TABLES:
            db.execute(table.create())
        for statement in (*layout.FILE.create_indexes(), *layout.views()):
            db.execute(statement)
        snapshot = (1, snapshot_id, "0" * 32, "", SnapshotStatus.READY.value, FORMAT_VERSION, None, revision, None)
        db.execute(layout.SNAPSHOT.insert(), snapshot)
        yield db
        db.execute(f"PRAGMA cache_size = -{_SORTING_KIB}")
        for table in layout.TABLES:
            for statement in table.create_indexes():
                db.execute(statement)
        db.execute("COMMIT")


def copy_index(original: str, location: str, snapshot_id: str, revision: str | None) -> bool:
    """Copies an index as another snapshot. Returns False if the original is damaged or gone."""
    try:
        with closing(connect(original)) as source, _draft(location) as db:
            check_is_index(source)
            source.backup(db)
            db.execute("UPDATE code_index_snapshot SET id = ?, revision = ?", (snapshot_id, revision))
    except Exception as error:
        if is_damage(error) or not os.path.exists(original):
            return False
        raise
    return True


@contextmanager
def _draft(location: str) -> Iterator[sqlite3.Connection]:
    draft = location.removesuffix(".db") + ".draft"
    remove(draft)
    try:
        with closing(connect(draft, create=True)) as db:
            for pragma in ("journal_mode = OFF", "synchronous = OFF", f"cache_size = -{_FILLING_KIB}", "threads = 2"):
                db.execute(f"PRAGMA {pragma}")
            yield db
            if _overwrite(location, db):
                return
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA journal_mode = WAL")
        remove(location)
        os.replace(draft, location)
    finally:
        remove(draft)


def _overwrite(location: str, draft: sqlite3.Connection) -> bool:
    """Overwrites a sound index in one transaction, since readers may have it open. Returns False if there is none."""
    if not os.path.exists(location):
        return False
    try:
        with closing(connect(location)) as live:
            check_is_index(live)
            draft.backup(live)
    except Exception as error:
        if is_damage(error):
            return False
        raise
    return True
