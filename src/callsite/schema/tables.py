"""Tables as data, and the SQLite DDL that is generated from them. It is light enough for the query path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache

_SQL_TYPES = {int: "INTEGER", bool: "INTEGER", float: "REAL", str: "TEXT", bytes: "BLOB", object: ""}


class Column:
    """One column. `holds` is `int`, `bool`, `float`, `str`, `bytes`, a vocabulary, or `object` for any scalar."""

    def __init__(
        self,
        name: str,
        holds: type,
        *,
        optional: bool = False,
        default: int | None = None,
        coded: bool = False,
        only: Sequence[StrEnum] = (),
    ) -> None:
        self.name = name
        self.holds = holds
        self.optional = optional
        self.default = default
        self.coded = coded
        """A vocabulary's words are stored as their `codes`, to save space in large tables."""
        self.only = only
        """The values of the table's `kind` column for which this one may be set. Empty means all."""

    def literal(self, word: StrEnum) -> str:
        """A word of this column's vocabulary, as SQL."""
        return str(codes(type(word))[word]) if self.coded else text_literal(word)

    def definition(self, kind: Column | None) -> str:
        name = f'"{self.name}"'
        parts = [name, "INTEGER" if self.coded else _SQL_TYPES.get(self.holds, "TEXT")]
        if not self.optional:
            parts.append("NOT NULL")
        if self.default is not None:
            parts.append(f"DEFAULT {self.default}")
        if issubclass(self.holds, StrEnum):
            parts.append(f"CHECK ({self._is_among(list(self.holds))})")
        if self.only and kind:
            parts.append(f"CHECK ({name} IS NULL OR {kind._is_among(self.only)})")
        return " ".join(parts)

    def _is_among(self, words: Sequence[StrEnum]) -> str:
        # SQLite builds a temporary table for `IN (...)` on each insert, which costs more than the insert.
        return " OR ".join(f'"{self.name}" = {self.literal(word)}' for word in words)


class Table:
    """A table and its indexes. Each index is a list of columns in SQL, and may end in a `WHERE` clause."""

    def __init__(
        self, name: str, *columns: Column, key: Sequence[str] = (), indexes: Sequence[str] = (), kind: str = ""
    ) -> None:
        self.name = name
        self.columns = {column.name: column for column in columns}
        self.key = key
        self.indexes = indexes
        self.kind = self.columns.get(kind)

    def create(self) -> str:
        lines = [column.definition(self.kind) for column in self.columns.values()]
        if self.key:
            lines.append(f"PRIMARY KEY ({_quoted(self.key)})")
        suffix = " WITHOUT ROWID" if len(self.key) > 1 else ""
        return f"CREATE TABLE IF NOT EXISTS {self.name} (\n  " + ",\n  ".join(lines) + f"\n){suffix}"

    def create_indexes(self) -> Iterator[str]:
        for number, index in enumerate(self.indexes, 1):
            columns, where, condition = index.partition(" WHERE ")
            yield f"CREATE INDEX IF NOT EXISTS {self.name}_{number} ON {self.name} ({columns}){where}{condition}"

    def insert(self, *names: str, verb: str = "INSERT", blank: tuple[str, ...] = ()) -> str:
        """The statement that inserts a value for each of these columns, or for all.

        In the `blank` columns the empty string stands for NULL, since `sqlite3` is slow to bind None.
        """
        return _insert(verb, self.name, names or tuple(self.columns), blank)


class FullTextTable(Table):
    """An FTS5 table. Only the `searched` columns are indexed."""

    def __init__(self, name: str, *columns: Column, searched: Sequence[str], options: str) -> None:
        super().__init__(name, *columns)
        self.searched = searched
        self.options = options

    def create(self) -> str:
        columns = (f'"{name}"' if name in self.searched else f'"{name}" UNINDEXED' for name in self.columns)
        return f"CREATE VIRTUAL TABLE IF NOT EXISTS {self.name} USING fts5({', '.join(columns)}, {self.options})"


@cache
def codes(vocabulary: type) -> dict[str, int]:
    """The number that stands for each word in a coded column: its place in the vocabulary."""
    assert issubclass(vocabulary, StrEnum)
    return {word.value: code for code, word in enumerate(vocabulary)}


@cache
def _insert(verb: str, table: str, names: tuple[str, ...], blank: tuple[str, ...]) -> str:
    values = ", ".join("nullif(?, '')" if name in blank else "?" for name in names)
    return f"{verb} INTO {table} ({_quoted(names)}) VALUES ({values})"


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
