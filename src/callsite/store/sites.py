"""One file's rows, gathered by site, for whatever lays its own evidence over them."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from callsite.schema.records import CodeRelation
from callsite.schema.vocabulary import Confidence, RelationKind, Resolution

CALL_KINDS = (RelationKind.CALLS, RelationKind.INSTANTIATES)
_USE_KINDS = "('calls', 'instantiates', 'references', 'imports', 'extends', 'implements')"
_OPEN_FIELDS = (
    "relation_kind", "in_id", "path", "name", "line", "column", "start_line", "start_column", "end_line", "end_column",
    "arg_count", "kwarg_names",
)  # fmt: skip


class Symbol(NamedTuple):
    id: int
    key: str
    path: str
    parent_id: int
    symbol_kind: str
    name: str
    qualified_name: str
    flags: int
    name_line: int
    name_column: int
    start_line: int
    end_line: int
    owner_id: int | None

    @property
    def owner(self) -> int:
        """What it is a member of. That is its parent, unless it is written outside its class."""
        return self.parent_id if self.owner_id is None else self.owner_id


@dataclass(slots=True)
class Site:
    """What one token does: it calls, or it does something else. A call through a variable is two of these."""

    form: CodeRelation
    """One of its rows, for the kind, the positions and the arguments. Its target means nothing."""
    bound: dict[int, CodeRelation] = field(default_factory=dict)
    """Its relations, by their `row`."""
    open_rows: list[int] = field(default_factory=list)

    @property
    def is_call(self) -> bool:
        return self.form.relation_kind in CALL_KINDS

    @property
    def start(self) -> tuple[int, int]:
        return self.form.start_line or 0, self.form.start_column or 0

    @property
    def end(self) -> tuple[int, int]:
        return self.form.end_line or 0, self.form.end_column or 0

    @property
    def token(self) -> tuple[int, int]:
        return self.form.line or 0, self.form.column or 0

    @property
    def targets(self) -> set[int]:
        return {relation.out_id for relation in self.bound.values()}

    def form_for(self, target: int) -> CodeRelation:
        """The form of a relation to a target, with the parameters that it fills if the resolver found it too."""
        for own in self.bound.values():
            if own.out_id == target:
                return self.form._replace(filled_parameters=own.filled_parameters, constructor_id=own.constructor_id)
        return self.form


def symbols_in(db: sqlite3.Connection, path: str) -> list[Symbol]:
    query = f"SELECT {', '.join(Symbol._fields)} FROM objects WHERE path = ? AND object_kind = 'symbol'"
    return sorted(map(Symbol._make, db.execute(query, (path,))), key=lambda one: (one.name_line, one.name_column))


def sites_in(db: sqlite3.Connection, path: str) -> list[Site]:
    """Returns a file's sites in the order of the text. What only a trace saw is left out."""
    sites: dict[tuple[Any, ...], Site] = {}

    def site_of(form: CodeRelation) -> Site:
        key = (form.line, form.column, form.relation_kind in CALL_KINDS, form.end_line, form.end_column)
        if key not in sites:
            sites[key] = Site(form._replace(filled_parameters=None, constructor_id=None))
        return sites[key]

    for row, relation in _rows(db, "relations", CodeRelation._fields, path):
        if relation.resolution != Resolution.DYNAMIC and relation.name:
            site_of(relation).bound[row] = relation
    for row, form in _rows(db, "open_sites", _OPEN_FIELDS, path):
        site_of(form).open_rows.append(row)
    return [sites[key] for key in sorted(sites)]


def content_hashes(db: sqlite3.Connection) -> dict[str, str]:
    """Returns the hash of each code file that was read, by its path."""
    return dict(db.execute("SELECT path, content_hash FROM files WHERE language IS NOT NULL AND NOT is_skipped"))


def _rows(db: sqlite3.Connection, view: str, names: tuple[str, ...], path: str) -> list[tuple[int, CodeRelation]]:
    columns = ", ".join(f'"{name}"' for name in names)
    query = f"SELECT row, {columns} FROM {view} WHERE path = ? AND line IS NOT NULL AND relation_kind IN {_USE_KINDS}"
    found = []
    for row, *values in db.execute(query, (path,)):
        fields: dict[str, Any] = {"out_id": 0, "resolution": Resolution.EXACT, "confidence": Confidence.EXACT}
        fields.update(zip(names, values, strict=True))
        for name in ("kwarg_names", "filled_parameters"):
            if (joined := fields.get(name)) is not None:
                fields[name] = tuple(joined.split("\t")) if joined else ()
        found.append((row, CodeRelation(**fields)))
    return found
