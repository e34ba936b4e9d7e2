"""One sync: read what changed, lower it, and resolve it with all that looked it up. A first build is no different."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from callsite.facts.files import Interface, shared_key
from callsite.facts.locating import names_of
from callsite.index.lower_job import LowerJob, has_code, is_minified, lowered_as
from callsite.index.progress import Progress, SyncReport
from callsite.index.project import folders_above
from callsite.index.resolve_job import resolve_files
from callsite.languages import catalogue
from callsite.libraries.probes import Probe, Question
from callsite.models.catalogue import is_settings_file
from callsite.resolve import lookups
from callsite.resolve.changes import changed_lookups
from callsite.store import state
from callsite.store.row_encoding import SourceFile, storable
from callsite.store.stored_files import StoredFiles
from callsite.store.writer import FactRows, Writer
from callsite.workers.executor import Executor, Failure, batched
from callsite.workspace.source import ABSENT_SUBMODULE, Scan, Source, content_hash
from callsite.workspace.text import Unreadable, decode

NOT_PARSED = "no parser for its language"
NOT_RESOLVED = "resolving failed"
SUBMODULE = "submodule"
"""The language of a submodule whose files are unknown, and which may hold code in any language."""
_CHARACTERS_PER_WEIGHT = 4096


class Sync:
    """One sync, inside the caller's transaction. A first build skips deleting old rows and recording what changed."""

    def __init__(
        self, db: sqlite3.Connection, source: Source, executor: Executor, progress: Progress, *, is_first: bool
    ) -> None:
        self._db = db
        self._source = source
        self._executor = executor
        self._progress = progress
        self._is_first = is_first
        self._stored = StoredFiles(db)
        self._writer = Writer(db)
        self._last_id = self._stored.last_id()
        self._report = SyncReport()
        self._parsed: dict[str, SourceFile] = {}
        self._old_interfaces: dict[str, bytes] = {}
        self._was_published: dict[str, bool] = {}
        self._changed_lookups: set[int] = set()
        self._changed_summaries: set[str] = set()

    def run(self, scan: Scan, changed_libraries: Sequence[Probe] = ()) -> SyncReport:
        # The resolver's rows are right by construction, and checking them would slow a build by a tenth.
        self._db.execute("PRAGMA ignore_check_constraints = ON")
        if self._is_first:
            self._writer.add_root()
        known = set() if scan.paths is None else set(self._stored.paths())
        paths = set(scan.paths or ())
        if not self._is_first:
            self._note_layout(known, paths)
        for path in sorted(known - paths):
            self._remove(path)
        batches = batched(self._read(scan), extra_weight=lambda item: len(item[1]) // _CHARACTERS_PER_WEIGHT)
        for (file, text), facts in self._executor.run(LowerJob(), batches):
            self._add_lowered(file, text, facts)
        self._note_libraries(changed_libraries)
        if self._is_first or self._report.changed or self._report.removed or changed_libraries:
            self._resolve()
            self._finish()
        self._db.execute("PRAGMA ignore_check_constraints = OFF")
        return self._report

    def _note_layout(self, before: set[str], after: set[str]) -> None:
        files = before ^ after
        folders = folders_above(before) ^ folders_above(after) if files else set()
        self._changed_lookups.update(map(lookups.of_path, files | folders))
        self._changed_lookups.update(lookups.of_file_name(name) for path in files for name in names_of(path))

    def _note_libraries(self, changed: Sequence[Probe]) -> None:
        for question, path in changed:
            if question == Question.PRESENCE:
                self._changed_lookups.add(lookups.of_path(path))
            else:
                self._changed_lookups.update((lookups.of_text(path), lookups.of_module(path)))
        paths = {storable(probe.path) for probe in changed}
        state.touch(self._db, state.LIBRARY, paths, state.next_generation(self._db))

    def _remove(self, path: str) -> None:
        file = self._stored.file(path)
        assert file
        self._drop(file)
        self._note_no_facts(file)
        self._report.removed.append(path)

    def _drop(self, file: SourceFile) -> None:
        if interface := self._stored.interface(file.path):
            self._old_interfaces[file.path] = interface
        self._note_namespaces(self._stored.published_by(file.id))
        if _is_read_as_text(file.path):
            self._changed_lookups.add(lookups.of_text(file.path))
        self._writer.drop_file(file)

    def _read(self, scan: Scan) -> Iterator[tuple[SourceFile, str]]:
        """Stores each changed file that needs no parser, and yields the others."""
        unsettled = set(filter(self._stored.file, state.take_touched(self._db, state.UNSETTLED)))
        suspects = sorted(unsettled.union(scan.suspects))
        for done, path in enumerate(suspects):
            self._progress("reading", done, len(suspects))
            old = None if self._is_first else self._stored.file(path)
            file, text = self._read_file(path, old)
            is_same = old and old.content_hash == file.content_hash and (file.content_hash or old.unread == file.unread)
            if is_same and path not in unsettled:
                continue
            if old:
                self._drop(old)
            if text is not None:
                self._writer.add_words(file.id, text)
            self._report.changed.append(path)
            if text is not None and _is_read_as_text(path):
                self._writer.add_manifest(file.id, text)
                self._changed_lookups.add(lookups.of_text(path))
            if text is not None and has_code(file, text):
                _load_before_forking(lowered_as(file))
                yield file, text
            else:
                self._add_unparsed(file, text)

    def _read_file(self, path: str, old: SourceFile | None) -> tuple[SourceFile, str | None]:
        language = catalogue.language_of(path)
        digest = text = reason = None
        try:
            data = self._source.read(path)
            digest = content_hash(data)
            text = decode(data).text
            language = catalogue.language_in(path, text)
            if language and not catalogue.is_parsed(language):
                reason = NOT_PARSED
            elif language and is_minified(path, text):
                reason = "minified"
        except Unreadable as unreadable:
            reason = str(unreadable)
            if reason in ABSENT_SUBMODULE:
                language = SUBMODULE
        if old is None:
            self._last_id += 1
        file_id = old.id if old else self._last_id
        return SourceFile(file_id, path, language, digest, catalogue.is_test_path(path), bool(reason), reason), text

    def _add_unparsed(self, file: SourceFile, text: str | None) -> None:
        self._writer.add_file(file, _line_count(text), has_object=bool(file.language) or text is not None)
        self._note_no_facts(file)

    def _add_lowered(self, file: SourceFile, text: str, facts: FactRows | Failure) -> None:
        if isinstance(facts, Failure):
            self._add_unparsed(file._replace(is_skipped=True, unread=f"parsing failed: {facts.reason}"), text)
            return
        file = self._parsed[file.path] = file._replace(language=file.language and facts.language, unread=facts.unread)
        self._note_namespaces(facts.published)
        self._note_interface(file.path, facts.interface)
        self._writer.add_file(file, _line_count(text), has_object=True, docstring=facts.docstring)
        self._writer.add_facts(file.id, facts)

    def _note_no_facts(self, file: SourceFile) -> None:
        if file.path in self._old_interfaces:
            self._note_interface(file.path, None)
            self._changed_summaries |= self._writer.replace_summaries(file.id, (), self._is_first)

    def _note_interface(self, path: str, new: bytes | None) -> None:
        old = self._old_interfaces.pop(path, None)
        if not self._is_first and old != new:
            before, after = (Interface.from_bytes(data) if data else None for data in (old, new))
            self._changed_lookups |= changed_lookups(before, after)

    def _note_namespaces(self, keys: Iterable[str]) -> None:
        """Remembers whether each namespace was there, before the first of its publishers is written or dropped."""
        if not self._is_first:
            for key in keys:
                if key.endswith(shared_key("", "")) and key not in self._was_published:
                    self._was_published[key] = self._stored.is_published(key)

    def _resolve(self) -> None:
        namespaces = (key for key, was in self._was_published.items() if was != self._stored.is_published(key))
        self._changed_lookups.update(map(lookups.of_shared, namespaces))
        files = dict(self._parsed)
        if self._changed_lookups and not self._is_first:
            # A file that failed has no lookups on record, so any change may concern it.
            for path in {*self._concerned(late=False), *self._stored.unread_for(NOT_RESOLVED)} - files.keys():
                if file := self._stored.file(path):
                    files[path] = file
                    self._writer.drop_resolution(file)
        self._report.resolved = sorted(files)
        ordered = [files[path] for path in self._report.resolved]
        for done, (file, rows) in enumerate(resolve_files(self._db, ordered, self._executor, late=False)):
            self._progress("resolving", done, len(ordered))
            if isinstance(rows, Failure):
                unread, summaries = f"{NOT_RESOLVED}: {rows.reason}", []
                self._writer.set_unread(file, unread)
            else:
                summaries = rows.summaries
                self._writer.add_sites(rows)
                self._writer.add_dependencies(file.id, rows)
                if rows.unread != file.unread:
                    self._writer.set_unread(file, rows.unread)
            self._changed_summaries |= self._writer.replace_summaries(file.id, summaries, self._is_first)

    def _concerned(self, *, late: bool) -> list[str]:
        changed = self._changed_lookups
        ids = [file_id for file_id, packed in self._stored.lookups(late) if lookups.touches(packed, changed)]
        return [self._stored.path_of(file_id) for file_id in ids]

    def _finish(self) -> None:
        self._writer.finish()
        self._writer.stamp_snapshot()
        generation = state.next_generation(self._db)
        state.save_synced_generation(self._db, generation)
        if not self._is_first:
            self._changed_lookups.update(map(lookups.of_summary, self._changed_summaries))
            state.touch(self._db, state.CHANGED, [*self._report.changed, *self._report.removed], generation)
            state.touch(self._db, state.RESOLVED, self._report.resolved, generation)
            if self._changed_lookups:
                state.touch(self._db, state.LATE_INPUT, self._concerned(late=True), generation)


def _is_read_as_text(path: str) -> bool:
    """Whether a locator or a model may ask for a file's content."""
    return catalogue.is_manifest(path) or is_settings_file(path)


def _load_before_forking(language: str) -> None:
    """Imports a language's code, so that workers inherit it. The resolver would import it here in any case."""
    try:
        catalogue.load(language)
    except ImportError:
        return  # the worker meets the same error, and reports it as the file's


def _line_count(text: str | None) -> int | None:
    return None if text is None else text.count("\n") + (not text.endswith("\n"))
