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

_CALL_KINDS = (RelationKind.CALLS, RelationKind.INSTANTIATES, RelationKind.IMPLEMENTS)
"""Deriving a trait counts as applying it."""
_CALLS = ", ".join(str(codes(RelationKind)[kind]) for kind in _CALL_KINDS)
_AMONG = "IN (SELECT value FROM json_each(?))"
_OUTSIDE_TESTS = "JOIN source_file f ON f.id = s.file_id WHERE NOT f.is_test"
_USES = f"FROM code_relation s {_OUTSIDE_TESTS} AND +s.stratum IS NULL AND s.way IS NULL"
_BOUND = f"{_USES} AND +s.relation_kind IN ({_CALLS})"
_OPEN = f"FROM open_site s {_OUTSIDE_TESTS} AND +s.relation_kind IN ({_CALLS})"


class StoredCalls:
    """The calls outside tests. What other strata add or hide is ignored, so that none of them is needed."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def languages(self) -> list[str]:
        query = "SELECT DISTINCT language FROM source_file WHERE language IS NOT NULL AND NOT is_skipped ORDER BY 1"
        return [language for (language,) in self._db.execute(query)]

    def outside_names(self, family: str, last_parts: Collection[str]) -> dict[int, str]:
        """Returns the dotted names that end in one of these, by id."""
        query = f"""SELECT id, qualified_name FROM code_object o WHERE name {_AMONG} AND instr(key, ?) = 1
                    AND EXISTS (SELECT 1 FROM code_relation WHERE out_id = o.id AND +stratum IS NULL)"""
        return dict(self._db.execute(query, (json.dumps(list(last_parts)), f"outside:{family}:")))

    def is_used(self, family: str, packages: Collection[str]) -> bool:
        """Whether code names anything that starts with one of these outside names."""
        starts = json.dumps([f"outside:{family}:{package}" for package in packages])
        query = """SELECT 1 FROM code_object o WHERE path IS NULL
                   AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(o.key, value) = 1)
                   AND EXISTS (SELECT 1 FROM code_relation WHERE out_id = o.id AND +stratum IS NULL)"""
        return self._db.execute(query, (starts,)).fetchone() is not None

    def uses(self, target: int) -> set[Position]:
        """Returns the positions of a target's uses, of any kind."""
        return self._positions(_USES, "s.out_id", [target], None)

    def to(self, targets: Collection[int], paths: Collection[str] | None = None) -> set[Position]:
        return self._positions(_BOUND, "s.out_id", targets, paths)

    def named(self, names: Collection[str], paths: Collection[str] | None) -> set[Position]:
        return self._positions(_BOUND, "s.name", names, paths) | self._positions(_OPEN, "s.name", names, paths)

    def named_like(self, glob: str) -> set[Position]:
        """Returns the positions of the uses, of any kind, of the names that fit."""
        found: set[Position] = set()
        for rows in (_USES, f"FROM open_site s {_OUTSIDE_TESTS}"):
            found.update(self._db.execute(f'SELECT f.path, s.line, s."column" {rows} AND s.name GLOB ?', (glob,)))
        return found

    def targets_in(self, paths: Collection[str]) -> list[int]:
        query = f"SELECT DISTINCT s.out_id {_USES} AND f.path {_AMONG}"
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
    """The side tables of the `entries` stratum."""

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
