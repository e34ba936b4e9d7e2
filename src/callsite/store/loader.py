"""Fills a new index file with the records of an export."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter
from collections.abc import Callable

from callsite.schema.records import CodeIndexSnapshot, CodeObject, CodeOpenSite, CodeRelation, CodeString, Record
from callsite.schema.refusals import Refusal
from callsite.schema.vocabulary import ObjectKind, RelationKind, Resolution
from callsite.store import layout, state
from callsite.store.layers import Layer
from callsite.store.row_encoding import SourceFile

WITHOUT_OPEN_SITES = "imported without its undecided sites (export --whole keeps them)"
WITHOUT_TEXT = "imported without its text (export --whole keeps it)"
_ID = "[0-9a-f]{16}"
_FROM_PARENTS = (RelationKind.CONTAINS, RelationKind.DEFINES)
_IS_GUESSED = "SELECT 1 FROM guesses WHERE in_id = ? AND out_id = ? AND line = ? AND column = ? AND relation_kind = ?"
_LOOSE_ENDS = """
    SELECT 1 FROM code_relation
    WHERE in_id NOT IN (SELECT id FROM code_object) OR out_id NOT IN (SELECT id FROM code_object)
    UNION ALL SELECT 1 FROM open_site WHERE in_id NOT IN (SELECT id FROM code_object)
    UNION ALL SELECT 1 FROM code_object WHERE parent_id NOT IN (SELECT id FROM code_object)
    UNION ALL SELECT 1 FROM code_object WHERE owner_id NOT IN (SELECT id FROM code_object)"""
_COUNT_ROOTED = """
    WITH RECURSIVE rooted(id) AS (SELECT id FROM code_object WHERE parent_id IS NULL
                                  UNION ALL SELECT o.id FROM code_object o JOIN rooted ON o.parent_id = rooted.id)
    SELECT count(*) FROM rooted"""


class Loader:
    """Takes the records in the order of an export. `neighbourhood` is the one that a sync would give a file."""

    def __init__(
        self, db: sqlite3.Connection, snapshot: CodeIndexSnapshot, neighbourhood: Callable[[SourceFile], int]
    ) -> None:
        self.files: dict[str, SourceFile] = {}
        self.is_whole = "openSites" in snapshot.counts
        self._db = db
        self._snapshot = snapshot
        self._neighbourhood = neighbourhood
        self._layer = Layer(db, "imported")
        self._heuristic: list[CodeRelation] = []
        self._counts: Counter[str] = Counter()
        db.execute(layout.KEPT_TEXT.create())
        if not snapshot.has_hierarchy:
            state.save_lack_of_hierarchy(db)

    def add(self, record: Record) -> None:
        if isinstance(record, CodeIndexSnapshot):
            raise _broken("it holds a second snapshot")
        if isinstance(record, CodeObject):
            self._add_object(record)
        elif isinstance(record, CodeRelation):
            self._counts["relations"] += 1
            if record.resolution == Resolution.HEURISTIC:
                self._heuristic.append(record)
            elif record.relation_kind not in _FROM_PARENTS:
                self._add_relation(record)
        elif isinstance(record, CodeOpenSite):
            self._counts["openSites"] += 1
            file = self._file(record.path)
            self._layer.add_open_site(record, file.id, self._neighbourhood(file))
        elif isinstance(record, CodeString):
            self._counts["strings"] += 1
            self._db.execute(layout.STRING.insert(verb="REPLACE"), (self._file(record.path).id, *record[1:]))
        else:
            self._db.execute(layout.KEPT_TEXT.insert(verb="REPLACE"), (self._file(record.path).path, record.text))

    def finish(self) -> None:
        for statement in (one for table in layout.TABLES for one in table.create_indexes()):
            self._db.execute(statement)
        for record in self._heuristic:
            # Most follow from the open sites, and would then be there twice.
            site = record.in_id, record.out_id, record.line, record.column, record.relation_kind.value
            if not self._db.execute(_IS_GUESSED, site).fetchone():
                self._add_relation(record)
        self._check()
        snapshot = self._snapshot
        self._db.execute(
            "UPDATE code_index_snapshot SET root_fingerprint = ?, indexed_at = ?, repository = ?",
            (snapshot.root_fingerprint, snapshot.indexed_at, snapshot.repository),
        )

    def _check(self) -> None:
        for what in ("objects", "relations", *(("openSites", "strings") if self.is_whole else ())):
            if self._counts[what] != (stated := self._snapshot.counts.get(what)):
                raise _broken(f"its snapshot counts {stated} {what}, and it holds {self._counts[what]}")
        texts = self._db.execute("SELECT count(*) FROM kept_text").fetchone()[0]
        if self.is_whole and texts < sum(
            file.content_hash is not None and not file.is_skipped for file in self.files.values()
        ):
            raise _broken("the text of some files is missing")
        if self._db.execute(_LOOSE_ENDS).fetchone():
            raise _broken("a record names an object that it does not hold")
        if self._db.execute(_COUNT_ROOTED).fetchone()[0] != self._counts["objects"]:
            raise _broken("an object is there twice, or lies within itself")

    def _add_object(self, record: CodeObject) -> None:
        self._counts["objects"] += 1
        if not all(re.fullmatch(_ID, ancestor) for ancestor in record.ancestor_ids or ()):
            raise _broken(f"an ancestor of {record.key} is no id")
        near = None
        if record.object_kind in (ObjectKind.FILE, ObjectKind.DOCUMENT):
            self._add_file(record)
        elif record.object_kind == ObjectKind.SYMBOL and record.path is not None:
            near = self._neighbourhood(self._file(record.path))
        self._layer.add_object(record, near)

    def _add_file(self, record: CodeObject) -> None:
        if not record.path or record.path in self.files:
            raise _broken(f"{record.key} has no path of its own")
        # Without the open sites and the text no answer is complete, and an unread file says so.
        unread = record.unread or (None if self.is_whole else WITHOUT_OPEN_SITES if record.language else WITHOUT_TEXT)
        is_skipped = bool(record.unread) and record.end_line is None
        about = record.path, record.language, record.content_hash, bool(record.is_test)
        file = SourceFile(len(self.files) + 1, *about, is_skipped, unread)
        self.files[file.path] = file
        self._db.execute(layout.FILE.insert(), file)

    def _add_relation(self, record: CodeRelation) -> None:
        self._layer.add_relation(record, None if record.path is None else self._file(record.path).id)

    def _file(self, path: str) -> SourceFile:
        if path not in self.files:
            raise _broken(f"a record names the file {path}, which comes later or not at all")
        return self.files[path]


def _broken(reason: str) -> Refusal:
    return Refusal("invalid_file", f"the export is broken or cut short: {reason}")
