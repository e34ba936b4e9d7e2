"""The rows that value flow reads and keeps.

It reads the resolver's own relations, beneath whatever is laid over them, so that no trace changes a verdict.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from callsite.schema.tables import codes
from callsite.schema.vocabulary import Confidence

Rows = Iterator[tuple[Any, ...]]
_WEAKEST = codes(Confidence)[Confidence.IMPORT_RESOLVED]
_OWN_SITE = "+stratum IS NULL AND way IS NULL"
_SPAN = "start_line, start_column, end_line, end_column"
_SYMBOL = """id, coalesce(symbol_kind, object_kind), name, coalesce(qualified_name, name), path, parent_id, owner_id,
             ancestor_ids, flags, name_line, name_column, start_line, start_column, end_line, end_column"""


class SymbolRow(NamedTuple):
    """An object as value flow reads it. A file and an outside name have no position."""

    id: int
    kind: str
    name: str
    qualified_name: str
    path: str | None
    parent_id: int
    owner_id: int | None
    ancestor_ids: str | None
    flags: int | None
    name_line: int | None
    name_column: int
    start_line: int
    start_column: int
    end_line: int
    end_column: int


class FlowRows:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def drop_forms(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM flow_form WHERE path = ?", [(path,) for path in paths])

    def add_form(self, path: str, form: bytes | None, gap: str | None) -> None:
        self._db.execute("INSERT INTO flow_form VALUES (?, ?, ?)", (path, form, gap))

    def coverage(self) -> list[tuple[str, str, str | None]]:
        """Each code file with its language, and the reason why it is not covered, if it is not."""
        return self._db.execute(
            """SELECT path, language, CASE WHEN unread IS NOT NULL THEN unread
                                           WHEN f.path IS NULL THEN 'value flow does not cover ' || language
                                           ELSE coalesce(gap, 'the analysis failed: ' || cause) END
               FROM source_file LEFT JOIN flow_form f USING (path) LEFT JOIN flow_failure USING (path)
               WHERE language IS NOT NULL ORDER BY path"""
        ).fetchall()

    def failures(self) -> list[tuple[str, str, str]]:
        """Stage, path and cause, for each file that could not be lowered or analysed."""
        query = "SELECT path, gap FROM flow_form WHERE form IS NULL ORDER BY path"
        lowering = [("lowering", path, gap.partition(": ")[2]) for path, gap in self._db.execute(query)]
        return lowering + [("analysis", *failure) for failure in self.failed_analyses().items()]

    def failed_analyses(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, cause FROM flow_failure ORDER BY path"))

    def replace_failed_analyses(self, causes: Mapping[str, str]) -> None:
        self._db.execute("DELETE FROM flow_failure")
        self._db.executemany("INSERT INTO flow_failure VALUES (?, ?)", causes.items())

    def uncovered(self) -> list[tuple[str, str]]:
        return [(path, gap) for path, _, gap in self.coverage() if gap]

    def forms(self) -> Rows:
        """File id, path, language, whether it is a test, and the form."""
        return self._db.execute(
            """SELECT id, path, language, is_test, form FROM source_file JOIN flow_form USING (path)
               WHERE form IS NOT NULL ORDER BY path"""
        )

    def symbols(self, path: str) -> list[SymbolRow]:
        """The file's own object first, and then its symbols in the order of the text."""
        rows = self._db.execute(
            f"""SELECT {_SYMBOL} FROM code_object WHERE path = ? AND +stratum IS NULL
                ORDER BY name_line, name_column, id""",
            (path,),
        )
        return list(map(SymbolRow._make, rows))

    def symbol(self, symbol_id: int) -> SymbolRow | None:
        row = self._db.execute(f"SELECT {_SYMBOL} FROM code_object WHERE id = ?", (symbol_id,)).fetchone()
        return SymbolRow._make(row) if row else None

    def relations(self, file_id: int) -> Rows:
        """Kind, start, target, line, column, whether it is a guess, and whether the receiver is an argument."""
        return self._db.execute(
            f"""SELECT relation_kind, in_id, out_id, line, "column", confidence > {_WEAKEST}, passes_receiver
                FROM code_relation WHERE file_id = ? AND {_OWN_SITE} ORDER BY line, "column", out_id, in_id""",
            (file_id,),
        )

    def open_sites(self, file_id: int) -> Rows:
        query = 'SELECT relation_kind, in_id, line, "column" FROM open_site WHERE file_id = ?'
        return self._db.execute(query, (file_id,))

    def spans(self, path: str) -> dict[tuple[int, int], tuple[int, int, int, int]]:
        """The widest expression that each site of a file names, by the site's line and column."""
        file = "file_id = (SELECT id FROM source_file WHERE path = :path)"
        rows = self._db.execute(
            f"""SELECT line, "column", {_SPAN} FROM code_relation WHERE {file} AND {_OWN_SITE}
                UNION ALL SELECT line, "column", {_SPAN} FROM open_site WHERE {file}
                ORDER BY end_line, end_column, start_line DESC, start_column DESC""",
            {"path": path},
        )
        return {
            (line, column): (start_line, start_column, end_line, end_column)
            for line, column, start_line, start_column, end_line, end_column in rows
        }

    def paths_with_flows(self) -> list[str]:
        query = "SELECT path FROM source_file WHERE id IN (SELECT file_id FROM code_relation WHERE stratum = 'flow')"
        return [path for (path,) in self._db.execute(query)]

    def replace_reaches(self, family: str, reaches: Iterable[tuple[str, bytes]]) -> None:
        self._db.execute("DELETE FROM flow_reach WHERE family = ?", (family,))
        self._db.executemany("INSERT INTO flow_reach VALUES (?, ?, ?)", [(family, *reach) for reach in reaches])

    def reaches(self, source: str) -> list[bytes]:
        query = "SELECT reach FROM flow_reach WHERE source = ? ORDER BY family"
        return [reach for (reach,) in self._db.execute(query, (source,))]

    def accesses(self) -> list[tuple[Any, ...]]:
        """Resource, whether it is written, path, line, column, the function's name, and whether it is a test."""
        return self._db.execute(
            """SELECT o.name, r.relation_kind = 'writes_to', r.path, r.line, r.column,
                      coalesce(f.qualified_name, ''), f.is_test
               FROM relations r JOIN objects o ON o.id = r.out_id JOIN objects f ON f.id = r.in_id
               WHERE r.stratum = 'flow' AND r.relation_kind IN ('reads_from', 'writes_to')
               ORDER BY o.name, f.is_test, r.path, r.line, r.column"""
        ).fetchall()

    def resources(self) -> list[str]:
        query = """SELECT DISTINCT o.name FROM code_relation r JOIN code_object o ON o.id = r.out_id
                   WHERE r.stratum = 'flow' AND o.object_kind = 'resource' ORDER BY 1"""
        return [name for (name,) in self._db.execute(query)]
