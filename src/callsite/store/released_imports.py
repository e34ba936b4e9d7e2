"""Turns the imports of version 0.1.0, which were index files alone, into archives."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

from callsite.schema.interchange import to_json
from callsite.schema.records import CodeText, Record
from callsite.store import database, export, state
from callsite.store.archives import Archives, came_with_repository
from callsite.store.home import Home

_IS_PLAIN_EXPORT = "SELECT 1 FROM files WHERE unread LIKE 'imported without its undecided sites%'"


def convert(root: str, home: Home, warn: Callable[[str], None]) -> None:
    """A file is deleted only once its archive is on disk. One that cannot be read stays, with a warning."""
    for location in home.sole_copies():
        if came_with_repository(root, location):
            continue
        with database.WriterLock(f"{location}.lock"):
            try:
                if os.path.exists(location):
                    _archive(Archives(root), location)
            except (sqlite3.Error, LookupError, TypeError, ValueError) as error:
                warn(f"the imported snapshot {location} is damaged ({error}). Import its export again, and delete it")
                continue
            database.remove(location)
        database.remove(f"{location}.lock")


def _archive(archives: Archives, location: str) -> None:
    imported_at = os.path.getmtime(location)
    with closing(database.connect(location)) as db:
        db.execute("PRAGMA trusted_schema = OFF")
        (name,) = db.execute("SELECT value FROM state WHERE name = 'imported'").fetchone()
        if (namesake := archives.named(name)) and os.path.getmtime(namesake.location) >= imported_at:
            return
        snapshot = export.snapshot(db)
        archive = archives.new(name, snapshot)
        with archives.writing(archive) as keep:
            for record in _records(db):
                keep(json.dumps(to_json(record, snapshot.id)))
    os.utime(archive.location, (imported_at, imported_at))


def _records(db: sqlite3.Connection) -> Iterator[Record]:
    if not db.execute(_IS_PLAIN_EXPORT).fetchone():
        yield from export.records(db, lambda path: state.kept_text(db, path))
        return
    # It had no undecided sites, and must not come to look like an export in which there are none.
    yield from export.records(db)
    yield from map(CodeText._make, db.execute("SELECT path, text FROM kept_text ORDER BY path"))
