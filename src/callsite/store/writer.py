"""Writing and deleting the rows that belong to a file. The caller holds the transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from callsite.schema.keys import ROOT_KEY, file_key, object_id
from callsite.schema.tables import Table
from callsite.store import layout
from callsite.store import row_encoding as encoding
from callsite.store.layout import OBJECT, OPEN_SITE, RELATION
from callsite.store.row_encoding import SourceFile, Values
from callsite.store.word_hashes import hashes_in

ROOT_ID = object_id(ROOT_KEY)

_FILE_OBJECT = (
    "id", "key", "object_kind", "name", "path", "parent_id", "language", "start_line", "end_line", "is_test",
    "content_hash", "unread", "docstring",
)  # fmt: skip
_IS_SHARED = "o.path IS NULL AND (o.symbol_kind = 'outside' OR o.object_kind = 'resource')"
_RESOLVED_FIELDS = ", ".join(f"{column} = ?" for column in encoding.RESOLVED_SYMBOL_COLUMNS)
_SET_RESOLVED_FIELDS = f"UPDATE code_object SET {_RESOLVED_FIELDS} WHERE id = ?"
_UNSET_RESOLVED_FIELDS = f"""UPDATE code_object SET {_RESOLVED_FIELDS.replace("?", "NULL")}
                             WHERE path = ? AND coalesce({", ".join(encoding.RESOLVED_SYMBOL_COLUMNS)}) IS NOT NULL"""
_FACT_TABLES = (layout.STRING, layout.FACTS, layout.WORDS, layout.LOCALS, layout.MANIFEST, layout.PUBLICATION)
_RESOLUTION_TABLES = (OPEN_SITE, layout.LOOKUPS, layout.DEFERRED, layout.LATE_LOOKUPS)


class FactRows(NamedTuple):
    """A parsed file as the store takes it."""

    language: str
    """Where a suffix leaves it open, as `.h` does, the content decides."""
    interface: bytes
    body: bytes
    symbols: list[Values]
    strings: list[Values]
    published: list[str]
    unread: str | None
    docstring: str | None
    local_scopes: str


class SiteRows(NamedTuple):
    """One pass of the resolver over a file, as the store takes it."""

    relations: dict[tuple[str, ...], list[Values]]
    """By the columns that they fill."""
    open_sites: list[Values]
    outside: list[Values]
    symbols: list[Values]
    lookups: bytes
    summaries: list[tuple[str, str]]
    deferred: bytes
    unread: str | None


class Writer:
    """Replaces rows file by file. `finish` then collects the shared objects that nothing points at any more."""

    def __init__(self, db: sqlite3.Connection, stratum: str | None = None) -> None:
        self._db = db
        self._stratum = stratum
        self._owner = ("stratum",) if stratum else ()
        self._loosened: set[int] = set()
        self._outside: set[Values] = set()
        self._fingerprint = 0

    def add_root(self) -> None:
        self._db.execute(OBJECT.insert("id", "key", "object_kind", "name"), (ROOT_ID, ROOT_KEY, "root", "."))

    def add_file(
        self, file: SourceFile, line_count: int | None, has_object: bool, docstring: str | None = None
    ) -> None:
        self._db.execute(layout.FILE.insert(), file)
        self._fingerprint ^= _fingerprint(file)
        if has_object:
            key, kind, name = file_key(file.path), "file" if file.language else "document", file.path.rpartition("/")[2]
            lines = (line_count and 1, line_count)
            row = (key, kind, name, file.path, ROOT_ID, file.language, *lines, file.is_test, file.content_hash)
            self._db.execute(OBJECT.insert(*_FILE_OBJECT), (object_id(key), *row, file.unread, docstring))

    def add_manifest(self, file_id: int, text: str) -> None:
        self._db.execute(layout.MANIFEST.insert(), (file_id, text))

    def add_words(self, file_id: int, text: str) -> None:
        self._db.execute(layout.WORDS.insert(), (file_id, hashes_in(text)))

    def add_facts(self, file_id: int, facts: FactRows) -> None:
        self._db.execute(layout.FACTS.insert(), (file_id, facts.interface, facts.body))
        self._db.execute(layout.LOCALS.insert(), (file_id, facts.local_scopes))
        symbols = OBJECT.insert(*encoding.SYMBOL_COLUMNS, verb="INSERT OR IGNORE", blank=encoding.SYMBOL_BLANK)
        self._db.executemany(symbols, facts.symbols)
        self._db.executemany(layout.STRING.insert(verb="INSERT OR IGNORE"), facts.strings)
        self._db.executemany(layout.PUBLICATION.insert(), [(key, file_id) for key in facts.published])

    def add_sites(self, sites: SiteRows) -> None:
        for columns, rows in sites.relations.items():
            self._add_relations(columns, rows)
        open_site = OPEN_SITE.insert(*encoding.OPEN_SITE_COLUMNS, blank=encoding.OPEN_SITE_BLANK)
        self._db.executemany(open_site, sites.open_sites)
        unseen = [row for row in sites.outside if row not in self._outside]
        self._outside.update(unseen)
        self._db.executemany(OBJECT.insert(*encoding.OUTSIDE_COLUMNS, verb="INSERT OR IGNORE"), unseen)
        self._db.executemany(_SET_RESOLVED_FIELDS, sites.symbols)

    def add_dependencies(self, file_id: int, sites: SiteRows) -> None:
        """What the pass looked up, and what it left for the late one."""
        table = layout.LATE_LOOKUPS if self._stratum else layout.LOOKUPS
        self._db.execute(table.insert(verb="REPLACE"), (file_id, sites.lookups))
        if sites.deferred:
            self._db.execute(layout.DEFERRED.insert(), (file_id, sites.deferred))

    def replace_summaries(self, file_id: int, summaries: Iterable[tuple[str, str]], is_first: bool) -> set[str]:
        """Gives the keys whose set of values changed. In a first build nobody needs to know."""
        new = set(summaries)
        query = "SELECT key, value FROM summary WHERE file_id = ?"
        old = set() if is_first else set(self._db.execute(query, (file_id,)))
        gone = [(*summary, file_id) for summary in old - new]
        self._db.executemany("DELETE FROM summary WHERE key = ? AND value = ? AND file_id = ?", gone)
        held = "SELECT 1 FROM summary WHERE key = ? AND value = ?"
        keys = (
            set()
            if is_first
            else {summary[0] for summary in old ^ new if not self._db.execute(held, summary).fetchone()}
        )
        self._db.executemany(layout.SUMMARY.insert(), [(*summary, file_id) for summary in new - old])
        return keys

    def set_unread(self, file: SourceFile, unread: str | None) -> None:
        self._db.execute("UPDATE source_file SET unread = ? WHERE id = ?", (unread, file.id))
        self._db.execute("UPDATE code_object SET unread = ? WHERE id = ?", (unread, object_id(file_key(file.path))))

    def drop_file(self, file: SourceFile) -> None:
        """Drops the file and its rows in all strata, except its summaries, which `replace_summaries` compares."""
        self.drop_relations("file_id = ?", file.id)
        self._db.execute("DELETE FROM code_object WHERE path = ?", (file.path,))
        self._db.execute("DELETE FROM source_file WHERE id = ?", (file.id,))
        self._drop_from((*_FACT_TABLES, *_RESOLUTION_TABLES), file.id)
        self._fingerprint ^= _fingerprint(file)

    def drop_resolution(self, file: SourceFile) -> None:
        self.drop_relations("file_id = ? AND stratum IS NULL", file.id)
        self._drop_from(_RESOLUTION_TABLES, file.id)
        self._db.execute(_UNSET_RESOLVED_FIELDS, (file.path,))

    def drop_relations(self, condition: str, *values: object) -> None:
        chosen = f"FROM code_relation WHERE {condition}"
        ends = f"SELECT out_id {chosen} UNION SELECT in_id {chosen}"
        shared = self._db.execute(f"SELECT id FROM code_object o WHERE id IN ({ends}) AND +{_IS_SHARED}", values * 2)
        self._loosened.update(shared_id for (shared_id,) in shared)
        self._db.execute(f"DELETE {chosen}", values)

    def loosen(self, shared_id: int) -> None:
        """Has `finish` collect a shared object, unless a relation holds it by then."""
        self._loosened.add(shared_id)

    def finish(self) -> None:
        self._db.executemany(
            "DELETE FROM code_object WHERE id = :id AND NOT EXISTS (SELECT 1 FROM code_relation WHERE out_id = :id)"
            " AND NOT EXISTS (SELECT 1 FROM code_relation WHERE in_id = :id)",
            [{"id": shared_id} for shared_id in self._loosened],
        )

    def stamp_snapshot(self) -> None:
        (before,) = self._db.execute("SELECT root_fingerprint FROM code_index_snapshot").fetchone()
        values = f"{int(before, 16) ^ self._fingerprint:032x}", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self._db.execute("UPDATE code_index_snapshot SET root_fingerprint = ?, indexed_at = ?", values)

    def _add_relations(self, columns: tuple[str, ...], rows: list[Values]) -> None:
        if rows:
            statement = RELATION.insert(*columns, *self._owner, blank=encoding.RELATION_BLANK)
            self._db.executemany(statement, [(*row, self._stratum) for row in rows] if self._stratum else rows)

    def _drop_from(self, tables: Sequence[Table], file_id: int) -> None:
        for table in tables:
            self._db.execute(f"DELETE FROM {table.name} WHERE file_id = ?", (file_id,))


def _fingerprint(file: SourceFile) -> int:
    """The root's fingerprint is the exclusive or of these, so that a sync can keep it without reading every row."""
    return int.from_bytes(blake2b(f"{file.path}\0{file.content_hash}".encode(), digest_size=16).digest())
