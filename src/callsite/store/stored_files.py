"""Reading back what a sync stored about files, for the next sync and for the strata."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from typing import Any

from callsite.facts.locating import names_of
from callsite.store.row_encoding import SourceFile


class StoredFiles:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def file(self, path: str) -> SourceFile | None:
        row = self._db.execute("SELECT * FROM source_file WHERE path = ?", (path,)).fetchone()
        return SourceFile(*row) if row else None

    def paths(self) -> list[str]:
        return self._column("SELECT path FROM source_file ORDER BY path")

    def last_id(self) -> int:
        return self._column("SELECT max(id) FROM source_file")[0] or 0

    def has_folder(self, folder: str) -> bool:
        # "0" is the character after "/".
        query = "SELECT 1 FROM source_file WHERE path > ? AND path < ? LIMIT 1"
        return not folder or bool(self._column(query, f"{folder}/", f"{folder}0"))

    def named(self, file_name: str) -> list[str]:
        query = "SELECT path FROM source_file WHERE instr(path, ?) ORDER BY path"
        return [path for path in self._column(query, file_name.removeprefix("*")) if file_name in names_of(path)]

    def unread_for(self, reason_prefix: str) -> list[str]:
        query = "SELECT path FROM source_file WHERE unread IS NOT NULL AND instr(unread, ?) = 1"
        return self._column(query, reason_prefix)

    def interface(self, path: str) -> bytes | None:
        return self._of_file("file_facts", "interface", path)

    def body(self, path: str) -> bytes | None:
        return self._of_file("file_facts", "body", path)

    def deferred(self, path: str) -> bytes | None:
        return self._of_file("file_deferred", "deferred", path)

    def manifest(self, path: str) -> str | None:
        return next(iter(self._column(_OF_FILE.format("text", "manifest") + " WHERE path = ?", path)), None)

    def publishers(self, key: str) -> list[str]:
        return self._column(_OF_FILE.format("path", "publication") + " WHERE key = ? ORDER BY path", key)

    def is_published(self, key: str) -> bool:
        return bool(self._column("SELECT 1 FROM publication WHERE key = ? LIMIT 1", key))

    def published_by(self, file_id: int) -> list[str]:
        return self._column("SELECT key FROM publication WHERE file_id = ?", file_id)

    def summarised(self, key: str) -> list[str]:
        return self._column("SELECT DISTINCT value FROM summary WHERE key = ? ORDER BY value", key)

    def path_of(self, file_id: int) -> str:
        return str(self._column("SELECT path FROM source_file WHERE id = ?", file_id)[0])

    def lookups(self, late: bool) -> Iterator[tuple[int, bytes]]:
        table = "file_late_lookups" if late else "file_lookups"
        return self._db.execute(f"SELECT file_id, lookups FROM {table}")

    def all_interfaces(self) -> Iterator[tuple[str, bytes]]:
        return self._db.execute(_OF_FILE.format("path, interface", "file_facts"))

    def all_manifests(self) -> Iterator[tuple[str, str]]:
        return self._db.execute(_OF_FILE.format("path, text", "manifest"))

    def all_publications(self) -> Iterator[tuple[str, str]]:
        return self._db.execute(_OF_FILE.format("key, path", "publication") + " ORDER BY key, path")

    def all_summaries(self) -> Iterator[tuple[str, str]]:
        return self._db.execute("SELECT DISTINCT key, value FROM summary ORDER BY key, value")

    def _of_file(self, table: str, column: str, path: str) -> bytes | None:
        return next(iter(self._column(_OF_FILE.format(column, table) + " WHERE path = ?", path)), None)

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]


_OF_FILE = "SELECT {} FROM {} JOIN source_file ON id = file_id"
