"""Runs a user's own statement: it may read the documented views, for a limited time, and do nothing else."""

from __future__ import annotations

import math
import sqlite3
import time
from itertools import islice
from typing import TypedDict

from callsite.graph.statements import Statements
from callsite.schema.refusals import Refusal
from callsite.store.database import is_damage

VIEWS = {
    "objects": "every node",
    "relations": "every bound site and its target; in_id and out_id are ids of objects",
    "edges": "relations, with the names and keys of both ends",
    "containment": "what contains or defines what",
    "open_sites": "sites whose targets are not all known",
    "guesses": "open sites joined to the symbols of their name",
    "files": "every file that counts",
    "strings": "string literals",
}
_views = Statements(__file__, "views.sql")

MAX_STATEMENT_CHARS = 100_000
MAX_VALUE_BYTES = 1_000_000
MAX_RESULT_CHARS = 20_000_000
_CHECK_EVERY = 1000
"""SQLite's instructions between two looks at the clock."""
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_TABLE_FUNCTIONS = ("json_each", "json_tree")
_INTERNAL_COLUMNS = ("row", "stratum", "neighbourhood")

Value = str | int | float | None


class Rows(TypedDict):
    columns: list[str]
    rows: list[list[Value]]
    truncated: bool


def views(db: sqlite3.Connection) -> Rows:
    db.execute(_views("edges"))
    rows: list[list[Value]] = []
    for name, meaning in VIEWS.items():
        columns = [column[0] for column in db.execute(f"SELECT * FROM {name} LIMIT 0").description]
        rows.append([name, meaning, ", ".join(column for column in columns if column not in _INTERNAL_COLUMNS)])
    return {"columns": ["view", "holds", "columns"], "rows": rows, "truncated": False}


def run(db: sqlite3.Connection, text: str, *, limit: int, seconds: float) -> Rows:
    """The connection is left restricted, so it serves for nothing else."""
    if len(text) > MAX_STATEMENT_CHARS:
        raise Refusal("limit_exceeded", f"a statement has at most {MAX_STATEMENT_CHARS} characters, not {len(text)}")
    guard = _Guard(db, seconds)
    try:
        cursor = db.execute(text.removeprefix("\ufeff"))
        if cursor.description is None:
            raise Refusal("invalid_argument", "that is no query. Give one SELECT, or nothing to list the views")
        rows, chars = [], 0
        for row in islice(cursor, limit + 1):
            rows.append([_plain(value) for value in row])
            chars += sum(len(str(value)) for value in rows[-1])
            if chars > MAX_RESULT_CHARS:
                raise Refusal("limit_exceeded", f"the rows hold over {MAX_RESULT_CHARS} characters. Select less")
    except (sqlite3.Error, ValueError) as error:
        # Text that is not UTF-8 is damage only where the statement did not make it.
        if is_damage(error) and "Could not decode" not in str(error):
            raise
        raise guard.refusal or _mistake(error) from None
    columns = [column[0] for column in cursor.description]
    return {"columns": columns, "rows": rows[:limit], "truncated": len(rows) > limit}


def _mistake(error: Exception) -> Refusal:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_TOOBIG:
        return Refusal("limit_exceeded", f"a value has at most {MAX_VALUE_BYTES} bytes")
    advice = ". `callsite sql` alone lists the views and their columns" * str(error).startswith("no such")
    return Refusal("invalid_argument", f"the statement failed: {error}{advice}")


def _plain(value: Value | bytes) -> Value:
    """Converts a value to one that JSON can hold."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


class _Guard:
    """SQLite asks it before each thing that a statement does. `refusal` says why it stopped one."""

    def __init__(self, db: sqlite3.Connection, seconds: float) -> None:
        self.refusal: Refusal | None = None
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        db.execute(_views("edges"))
        for function in _TABLE_FUNCTIONS:
            db.execute(f"SELECT * FROM {function}('[]')")  # its first use declares a table, which would be denied
        self._all_views = {name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'view'")}
        db.execute("PRAGMA query_only = ON")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        db.set_authorizer(self._authorize)
        db.set_progress_handler(self._is_late, _CHECK_EVERY)

    def _authorize(self, action: int, table: str | None, column: str | None, _: str | None, view: str | None) -> int:
        if action in _READING:
            return sqlite3.SQLITE_OK
        if action != sqlite3.SQLITE_READ:
            self.refusal = Refusal("invalid_argument", "sql only reads. Give one SELECT")
        elif not column or table in VIEWS or table in _TABLE_FUNCTIONS or view in VIEWS or view in self._all_views:
            return sqlite3.SQLITE_OK
        else:
            message = f"{table} is internal, and may change in any release. The views are: {', '.join(VIEWS)}"
            self.refusal = Refusal("invalid_argument", message)
        return sqlite3.SQLITE_DENY

    def _is_late(self) -> bool:
        if time.monotonic() > self._deadline:
            message = f"the statement ran for more than {self._seconds:g} s. Narrow it, or raise --seconds"
            self.refusal = Refusal("limit_exceeded", message)
        return self.refusal is not None
