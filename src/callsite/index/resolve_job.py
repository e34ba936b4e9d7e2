"""The job that turns one file's facts into the rows of its sites, in either of the resolver's passes."""

from __future__ import annotations

import gc
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from callsite.facts.files import Body, Interface
from callsite.facts.language import Language
from callsite.index.lower_job import lowered_as, neighbourhood
from callsite.index.project import CopiedProject, StoredProject
from callsite.languages import catalogue
from callsite.libraries import probes
from callsite.libraries.installed import Installed
from callsite.libraries.probes import Answer
from callsite.models import catalogue as models
from callsite.models.templates import files as templates
from callsite.resolve.project import Resolved
from callsite.resolve.units import Stubs, lowered_stub
from callsite.schema.refusals import Damaged
from callsite.schema.vocabulary import OpenReason
from callsite.store import row_encoding, state
from callsite.store.row_encoding import SourceFile
from callsite.store.writer import SiteRows
from callsite.workers.executor import BATCH_ITEMS, Executor, Failure, InProcess, batched
from callsite.workers.processes import Processes

if TYPE_CHECKING:
    from callsite.resolve.resolver import Resolver

MAX_RESOLVE_SECONDS = 30
MAX_FILES_IN_PROCESS = 40
"""For fewer files, copying the project to workers costs more than they save."""
_MIN_BATCHES, _MAX_BATCH_WEIGHT = 8, 384
"""Neighbouring files infer the same things, so a longer batch repeats less of another worker's work."""
_BODY_BYTES_PER_WEIGHT = 2048
FILES_PER_RESOLVER = 1000
"""A resolver's caches only grow, so this bounds a worker's memory."""


def resolve_files(
    db: sqlite3.Connection, files: Sequence[SourceFile], executor: Executor, *, late: bool
) -> Iterator[tuple[SourceFile, SiteRows | Failure]]:
    """Yields each file with the rows of its sites. Give them in path order, so that a batch shares its lookups."""
    if not files:
        return
    stored = StoredProject(db)
    if len(files) > MAX_FILES_IN_PROCESS:
        libraries = stored.libraries
        if not executor.shares_disk and _sees_libraries(stored, files):
            executor = Processes()
        elif not executor.shares_disk:
            libraries = Installed({})  # whatever another machine has installed is not this tree's
        job = ResolveJob(CopiedProject(stored.files, libraries, with_summaries=late), lowered_stub, late)
    else:
        job, executor = ResolveJob(stored, partial(_kept_stub, db), late), InProcess()
    packed = stored.files.deferred if late else stored.files.body
    batch_size = min(max(len(files) // _MIN_BATCHES, BATCH_ITEMS), _MAX_BATCH_WEIGHT)
    items = ((file, packed(file.path)) for file in files)
    batches = batched(items, batch_size, lambda item: len(item[1] or b"") // _BODY_BYTES_PER_WEIGHT)
    answers: dict[Answer, None] = {}
    with closing(stored.libraries):
        for (file, _), result in executor.run(job, batches):
            if result is None:
                raise Damaged
            if isinstance(result, Failure):
                yield file, result
            else:
                rows, new_answers = result
                answers.update(dict.fromkeys(new_answers))
                yield file, rows
    probes.record(db, answers)


def _sees_libraries(project: StoredProject, files: Sequence[SourceFile]) -> bool:
    libraries = project.libraries
    places = {(lowered_as(file), file.path.rpartition("/")[0]) for file in files}
    return any(libraries.roots(language, folder, project, libraries) for language, folder in places)


def _kept_stub(db: sqlite3.Connection, language: Language, module: str, modelled: str | None) -> Interface | None:
    """Returns a standard stub, lowered once and then kept in the index.

    A small sync would otherwise spend a third of its time on loading a parser to lower the same stubs again.
    """
    name = f"{language.name} {module}"
    if data := state.standard_stub(db, name):
        return Interface.from_bytes(data)
    if interface := lowered_stub(language, module, modelled):
        state.save_standard_stub(db, name, interface.to_bytes())
    return interface


class ResolveJob:
    cpu_seconds = MAX_RESOLVE_SECONDS
    leaves_garbage = False

    def __init__(self, project: StoredProject | CopiedProject, stubs: Stubs, late: bool) -> None:
        from callsite.resolve.resolver import Resolver  # before any fork, so that workers do not each import it

        self._make_resolver = Resolver
        self._project = project
        self._stubs = stubs
        self._late = late
        self._resolver: Resolver | None = None
        self._served = 0

    def __call__(self, file: SourceFile, packed: bytes | None) -> tuple[SiteRows, list[Answer]] | None:
        """Returns the rows of the file's sites and what was newly read of the libraries, or None for damaged facts."""
        if packed is None:
            raise ValueError("the file has no stored facts")
        if self._served == FILES_PER_RESOLVER:
            self._resolver, self._served = None, 0
            gc.unfreeze()
            gc.collect()
        # A resolver that raised may be in an unfinished state, so it is kept only when it returns.
        resolver, self._resolver = (
            self._resolver or self._make_resolver(self._project, catalogue.load, models, self._stubs),
            None,
        )
        try:
            if self._late:
                rows = _rows(file, resolver.resolve_late(file.path, packed), None)
            else:
                body = Body.from_bytes(packed)
                rows = _rows(file, resolver.resolve(file.path, body), body.unread)
        except (Damaged, sqlite3.DatabaseError):
            return None
        self._resolver = resolver
        self._served += 1
        return rows, self._project.libraries.take_answers()


def _rows(file: SourceFile, resolved: Resolved, unread: str | None) -> SiteRows:
    near = neighbourhood(file)
    nearer = {OpenReason.TEMPLATE_VALUE: neighbourhood(file, templates.LANGUAGE)}
    return SiteRows(
        relations=row_encoding.relations(resolved.relations, file.id),
        open_sites=[row_encoding.open_site(row, file.id, nearer.get(row.reason, near)) for row in resolved.open_sites],
        outside=list(map(row_encoding.outside, resolved.outside)),
        symbols=list(map(row_encoding.resolved_symbol, resolved.symbols)),
        lookups=resolved.lookups,
        summaries=resolved.summaries,
        deferred=resolved.deferred,
        unread=unread,
    )
