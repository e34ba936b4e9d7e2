"""The rows that a stratum owns in the graph, and those of others that it hides or annotates."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from callsite.schema.records import CodeObject, CodeOpenSite, CodeRelation
from callsite.schema.tables import Table, codes
from callsite.schema.vocabulary import ObjectKind, SymbolKind
from callsite.store.layout import LIST_SEPARATOR, OBJECT, OPEN_SITE, RELATION
from callsite.store.writer import Writer


class Layer:
    """One stratum's part of the graph. The DDL checks every row that it adds."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._name = name
        self.writer = Writer(db, name)

    def reset(self, tables: Sequence[Table], annotated: Sequence[str]) -> None:
        """Empties the stratum's side tables, and removes its annotations from other objects."""
        for table in tables:
            self._db.execute(f"DROP TABLE IF EXISTS {table.name}")
            for statement in (table.create(), *table.create_indexes()):
                self._db.execute(statement)
        for name in annotated:
            column = f'"{OBJECT.columns[name].name}"'
            self._db.execute(f"UPDATE code_object SET {column} = NULL WHERE {column} IS NOT NULL AND stratum IS NULL")

    def clear_all(self, strata: Sequence[str]) -> None:
        for name in strata:
            self.writer.drop_relations("stratum = ?", name)
            self._db.execute("DELETE FROM code_object WHERE stratum = ?", (name,))
            for table in ("code_relation", "open_site"):
                self._db.execute(f"UPDATE {table} SET hidden_by = NULL WHERE hidden_by = ?", (name,))

    def clear(self, strata: Sequence[str], path: str | None, file_id: int | None) -> None:
        for name in strata:
            self.writer.drop_relations("stratum = ? AND file_id IS ?", name, file_id)
            self._db.execute("DELETE FROM code_object WHERE +stratum = ? AND path IS ?", (name, path))
            for table in ("code_relation", "open_site"):
                query = f"UPDATE {table} SET hidden_by = NULL WHERE file_id IS ? AND hidden_by = ?"
                self._db.execute(query, (file_id, name))

    def add_object(self, record: CodeObject, neighbourhood: int | None = None) -> None:
        is_shared = record.symbol_kind == SymbolKind.OUTSIDE or record.object_kind == ObjectKind.RESOURCE
        values = {"id": record.id, **record._asdict(), "neighbourhood": neighbourhood}
        if is_shared and record.path is None:
            self.writer.loosen(record.id)
            self._insert(OBJECT, values, "INSERT", " ON CONFLICT (id) DO NOTHING")
        else:
            self._insert(OBJECT, values | {"stratum": self._name}, "REPLACE")

    def add_relation(self, record: CodeRelation, file_id: int | None) -> None:
        values = record._asdict() | {"path": None, "file_id": file_id, "stratum": self._name}
        self._insert(RELATION, values, "INSERT")

    def add_open_site(self, record: CodeOpenSite, file_id: int, neighbourhood: int) -> None:
        values = record._asdict() | {"path": None, "file_id": file_id, "neighbourhood": neighbourhood}
        self._insert(OPEN_SITE, values, "INSERT")

    def annotate(self, object_id: int, fields: dict[str, Any]) -> None:
        assignments = ", ".join(f'"{OBJECT.columns[name].name}" = ?' for name in fields)
        self._db.execute(f"UPDATE code_object SET {assignments} WHERE id = ?", (*fields.values(), object_id))

    def hide(self, table: Table, rows: Iterable[int]) -> None:
        query = f"UPDATE {table.name} SET hidden_by = ? WHERE rowid = ?"
        self._db.executemany(query, [(self._name, row) for row in rows])

    def _insert(self, table: Table, values: dict[str, Any], verb: str, tail: str = "") -> None:
        stored = {name: _stored(table, name, value) for name, value in values.items() if value is not None}
        self._db.execute(table.insert(*stored, verb=verb) + tail, tuple(stored.values()))


def _stored(table: Table, name: str, value: Any) -> Any:
    column = table.columns[name]
    if column.coded:
        return codes(column.holds)[value]
    if isinstance(value, tuple):
        return LIST_SEPARATOR.join(value)
    return value.value if isinstance(value, Enum) else value
