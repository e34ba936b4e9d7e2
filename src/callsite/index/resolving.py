"""The job that turns one file's facts into the rows of its sites, in either of the resolver's passes."""

from __future__ import annotations

import gc
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from callsite.facts.files import Body, Interface
from callsite.facts.language import Language
from callsite.index.lowering import neighbourhood
from callsite.index.project import CopiedProject, StoredProject
from callsite.languages import catalogue
from callsite.resolve.project import Project, Resolved
from callsite.resolve.units import Tables, lowered_table
from callsite.schema.keys import outside_key
from callsite.schema.tables import codes
from callsite.schema.vocabulary import Confidence, OpenReason, RelationKind, Resolution
from callsite.store import state
from callsite.store.database import Damaged
from callsite.store.layout import LIST_SEPARATOR
from callsite.store.writer import Row, SiteRows, SourceFile
from callsite.workers.executor import Executor, Failure, InProcess, batched

if TYPE_CHECKING:
    from callsite.resolve.resolver import Resolver

MAX_RESOLVE_SECONDS = 30
MAX_FILES_IN_PROCESS = 40
"""For fewer files, copying the project to workers costs more than they save."""
FILES_PER_RESOLVER = 1000
"""A resolver's caches only grow, so this bounds a worker's memory."""

_KINDS, _REASONS = codes(RelationKind), codes(OpenReason)
_RESOLUTIONS, _CONFIDENCES = codes(Resolution), codes(Confidence)
_IMPORTS = RelationKind.IMPORTS.value


def resolve_files(
    db: sqlite3.Connection, files: Sequence[SourceFile], executor: Executor, *, late: bool
) -> Iterator[tuple[SourceFile, SiteRows | Failure]]:
    """The files must be in the order of their paths, so that a batch shares what it looks up."""
    if not files:
        return
    stored = StoredProject(db)
    if len(files) > MAX_FILES_IN_PROCESS:
        job = Resolving(CopiedProject(stored.files, with_offers=late), lowered_table, late)
    else:
        job, executor = Resolving(stored, partial(_kept_table, db), late), InProcess()
    packed = stored.files.deferred if late else stored.files.body
    for (file, _), rows in executor.run(job, batched((file, packed(file.path)) for file in files)):
        if rows is None:
            raise Damaged
        yield file, rows


def _kept_table(db: sqlite3.Connection, language: Language, module: str) -> Interface | None:
    """A small sync would otherwise spend a third of its time on loading a parser to lower the same tables again."""
    name = f"{language.name} {module}"
    if data := state.standard_table(db, name):
        return Interface.from_bytes(data)
    if interface := lowered_table(language, module):
        state.save_standard_table(db, name, interface.to_bytes())
    return interface


class Resolving:
    cpu_seconds = MAX_RESOLVE_SECONDS

    def __init__(self, project: Project, tables: Tables, late: bool) -> None:
        from callsite.resolve.resolver import Resolver  # before any fork, so that workers do not each import it

        self._make_resolver = Resolver
        self._project = project
        self._tables = tables
        self._late = late
        self._resolver: Resolver | None = None
        self._served = 0

    def __call__(self, file: SourceFile, packed: bytes) -> SiteRows | None:
        """None if the stored facts are damaged."""
        if self._served == FILES_PER_RESOLVER:
            self._resolver, self._served = None, 0
            gc.unfreeze()
            gc.collect()
        # A resolver that raised may be in mid-thought, so it is kept only when it returns.
        resolver, self._resolver = (
            self._resolver or self._make_resolver(self._project, catalogue.load, self._tables),
            None,
        )
        try:
            if self._late:
                rows = _rows(file, resolver.resolve_late(file.path, packed), None)
            else:
                body = Body.from_bytes(packed)
                rows = _rows(file, resolver.resolve(file.path, body), body.unread)
        except (zlib.error, sqlite3.DatabaseError):
            return None
        self._resolver = resolver
        self._served += 1
        return rows


def _rows(file: SourceFile, resolved: Resolved, unread: str | None) -> SiteRows:
    plain: list[Row] = []
    types: list[Row] = []
    calls: list[Row] = []
    imports: list[Row] = []
    file_id = file.id
    for kind, start, target, name, line, column, a, b, c, d, resolution, confidence, detail in resolved.relations:
        row = (file_id, _KINDS[kind], start, name, line, column, a, b, c, d, target, _RESOLUTIONS[resolution],
               _CONFIDENCES[confidence])  # fmt: skip
        if detail is None:
            plain.append(row)
        elif detail is True:
            types.append((*row, 1))
        elif kind == _IMPORTS:
            imports.append((*row, detail[0], detail[1] or "", int(detail[2]), int(detail[3])))
        else:
            calls.append((*row, detail[0], LIST_SEPARATOR.join(detail[1]), int(detail[2]), int(detail[3])))
    outside = [
        (target, outside_key(family, name), "symbol", "outside", name.rpartition(".")[2], name, family, package)
        for target, family, name, package in resolved.outside
    ]
    rest = (resolved.lookups, resolved.offers, resolved.deferred, unread)
    return SiteRows(plain, types, calls, imports, _open_sites(file, resolved), outside, *rest)


def _open_sites(file: SourceFile, resolved: Resolved) -> list[Row]:
    near = neighbourhood(file)
    rows = []
    for site in resolved.open_sites:
        kind, reason, detail = site[0], site[9], site[10]
        call = ("", "") if detail is None or kind == _IMPORTS else (detail[0], LIST_SEPARATOR.join(detail[1]))
        rows.append((file.id, _KINDS[kind], *site[1:9], near, _REASONS[reason], *call))
    return rows
