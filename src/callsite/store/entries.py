"""What the search for entry points reads from the resolver's own rows, and what it keeps between updates."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any

from callsite.schema.tables import codes
from callsite.schema.vocabulary import RelationKind

Position = tuple[str, int, int]
"""A path, a line and a column."""

_CALLS = ", ".join(str(codes(RelationKind)[kind]) for kind in (RelationKind.CALLS, RelationKind.INSTANTIATES))
_AMONG = "IN (SELECT value FROM json_each(?))"
_OF_CALLS = f"JOIN source_file f ON f.id = s.file_id WHERE NOT f.is_test AND +s.relation_kind IN ({_CALLS})"
_BOUND = f"FROM code_relation s {_OF_CALLS} AND +s.stratum IS NULL"
_OPEN = f"FROM open_site s {_OF_CALLS}"


class StoredCalls:
    """The calls outside tests. What other strata add or hide is ignored, so that none of them is needed."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def languages(self) -> list[str]:
        query = "SELECT DISTINCT language FROM source_file WHERE language IS NOT NULL AND NOT is_skipped ORDER BY 1"
        return [language for (language,) in self._db.execute(query)]

    def outside_names(self, family: str, prefix: str) -> dict[int, str]:
        """By id."""
        query = "SELECT id, qualified_name FROM code_object WHERE path IS NULL AND instr(key, ?) = 1"
        return dict(self._db.execute(query, (f"outside:{family}:{prefix}",)))

    def to(self, targets: Collection[int], paths: Collection[str] | None = None) -> set[Position]:
        return self._positions(_BOUND, "s.out_id", targets, paths)

    def named(self, names: Collection[str], paths: Collection[str] | None) -> set[Position]:
        return self._positions(_BOUND, "s.name", names, paths) | self._positions(_OPEN, "s.name", names, paths)

    def targets_in(self, paths: Collection[str]) -> list[int]:
        query = f"SELECT DISTINCT s.out_id {_BOUND} AND f.path {_AMONG}"
        return [target for (target,) in self._db.execute(query, (json.dumps(list(paths)),))]

    def _positions(
        self, rows: str, column: str, values: Collection[Any], paths: Collection[str] | None
    ) -> set[Position]:
        query, given = f'SELECT f.path, s.line, s."column" {rows} AND ', [values]
        if paths is None:
            query += f"{column} {_AMONG}"
        else:
            query += f"+{column} {_AMONG} AND f.path {_AMONG}"
            given.append(paths)
        return set(self._db.execute(query, [json.dumps(list(each)) for each in given]))


class StoredFindings:
    """The side tables of `strata.entries`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def frameworks(self) -> set[str]:
        return {name for (name,) in self._db.execute("SELECT name FROM entry_frameworks")}

    def save_frameworks(self, names: Iterable[str]) -> None:
        self._db.execute("DELETE FROM entry_frameworks")
        self._db.executemany("INSERT INTO entry_frameworks VALUES (?)", [(name,) for name in names])

    def lookups(self) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT path, lookups FROM entry_findings"))

    def statements(self) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT path, statements FROM entry_findings WHERE length(statements)"))

    def drop(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM entry_findings WHERE path = ?", [(path,) for path in paths])

    def save(self, path: str, statements: bytes, lookups: bytes) -> None:
        self._db.execute("REPLACE INTO entry_findings VALUES (?, ?, ?)", (path, statements, lookups))
