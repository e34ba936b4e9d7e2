"""One update of one stratum: what it is told, what it can read, and how it writes."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from callsite.index.progress import Progress
from callsite.index.stratum import CALL_GRAPH, Stratum, StratumContext
from callsite.schema.records import CodeObject, CodeRelation
from callsite.store import layout, state
from callsite.store.layers import Layer
from callsite.store.stored_files import StoredFiles
from callsite.workers.executor import Arguments, Call, Executor, Failure, Result, batched
from callsite.workspace.source import Source, content_hash
from callsite.workspace.text import Unreadable, decode

if TYPE_CHECKING:
    from callsite.index.project import StoredProject

MAX_STEP_SECONDS = 10


class StratumUpdater:
    """What a stratum's `update` is given: the files that changed, and the means to rewrite its rows.

    The sync has already dropped the stratum's objects and relations in the files that changed or were removed. The
    stratum must itself update its side tables, which it keys by path, and its rows in other files.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        name: str,
        beneath: Collection[str],
        context: StratumContext,
        source: Source,
        executor: Executor,
        progress: Progress,
    ) -> None:
        self.db = db
        self.root = context.root
        self.settings = context.settings
        self.captures = context.captures
        self.executor = executor
        self.progress = progress
        self.files = StoredFiles(db)
        self.layer = Layer(db, name)
        self.is_first = False
        """Whether the stratum starts from nothing: it has no rows, and every file counts as changed."""
        self._name = name
        self._beneath = beneath
        self._source = source
        self._since = 0
        self._generation = state.next_generation(db)
        self._file_ids: dict[str | None, int | None] = {None: None}
        self._added: set[str | None] = set()
        self._rewritten: set[str | None] = set()
        self._project: StoredProject | None = None
        # An overlay reads the rows beneath it, so those above it are lifted with its own. They then lay them again.
        self._lifted = CALL_GRAPH[CALL_GRAPH.index(name) :] if name in CALL_GRAPH else (name,)

    def run(self, stratum: Stratum, update: Callable[[StratumUpdater], None], inputs: str | None) -> None:
        self._since, last_inputs = state.strata(self.db).get(self._name, (0, None))
        self.is_first = inputs is None or inputs != last_inputs
        if self.is_first:
            self.layer.reset(stratum.tables, stratum.annotates)
            if last_inputs is not None or (inputs is not None and self._name in CALL_GRAPH):
                self.layer.clear_all(self._lifted)
                self._rewritten.update(self.files.paths())
        if inputs is not None:
            update(self)
            self._record_libraries()
        self.layer.writer.finish()
        state.touch(self.db, self._name, [path for path in self._rewritten | self._added if path], self._generation)
        state.save_stratum(self.db, self._name, self._generation, inputs)

    def _record_libraries(self) -> None:
        if self._project:
            from callsite.libraries.probes import record

            self._project.libraries.close()
            record(self.db, self._project.libraries.take_answers())

    @cached_property
    def changed_libraries(self) -> set[str]:
        """The library paths at which something else is found than before."""
        return state.touched(self.db, [state.LIBRARY], self._since)

    @cached_property
    def changed(self) -> set[str]:
        """The files that are new, or were edited."""
        return self.touched(state.CHANGED)

    @cached_property
    def removed(self) -> set[str]:
        return set() if self.is_first else state.touched(self.db, [state.CHANGED], self._since) - self.changed

    @cached_property
    def resolved(self) -> set[str]:
        """The changed files, those that were resolved again, and those where a stratum that it needs rewrote rows."""
        return self.touched(state.CHANGED, state.RESOLVED, *self._beneath)

    def touched(self, *causes: str) -> set[str]:
        """The files that are still there, and that one of these causes has touched since the last update."""
        if self.is_first:
            return set(self.files.paths())
        return {path for path in state.touched(self.db, causes, self._since) if self._file_id(path)}

    def text(self, path: str) -> str | None:
        """Returns a file's text, or None if the file does not count or has no text."""
        file = self.files.file(path)
        if file is None or file.content_hash is None:
            return None
        digest = None
        try:
            data = self._source.read(path)
            digest = content_hash(data)
            return decode(data).text
        except Unreadable:
            return None
        finally:
            if digest != file.content_hash:
                state.touch(self.db, state.UNSETTLED, [path], self._generation)

    def project(self) -> StoredProject:
        from callsite.index.project import StoredProject

        self._project = self._project or StoredProject(self.db)
        return self._project

    def map(
        self, function: Callable[[*Arguments], Result], items: Iterable[tuple[*Arguments]]
    ) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
        """Calls a module's function on each item's values, in workers. Gives each item with its result or `Failure`."""
        return self.executor.run(Call(function, MAX_STEP_SECONDS), batched(items))

    def clear(self, paths: Iterable[str | None]) -> None:
        """Drops the stratum's rows in these files, and shows again what it hid there.

        None means its rows with no path.
        """
        for path in paths:
            if (not self.is_first or path in self._added) and (path is None or self._file_id(path)):
                self.layer.clear(self._lifted, path, self._file_id(path))
            self._rewritten.add(path)

    def add(self, records: Iterable[CodeObject | CodeRelation]) -> None:
        """Adds objects and relations to the stratum.

        A resource or an outside symbol has no path and no owner. It stays for as long as a relation touches it.
        """
        for record in records:
            if isinstance(record, CodeObject):
                self.layer.add_object(record)
            elif (file_id := self._file_id(record.path)) or record.path is None:
                self.layer.add_relation(record, file_id)
            else:
                raise ValueError(f"a relation's site must be in a file that counts, and {record.path} is not")
            self._added.add(record.path)

    def annotate(self, object_id: int, **fields: object) -> None:
        """Sets fields that `Stratum.annotates` names. They last until the object's file changes."""
        self.layer.annotate(object_id, fields)

    def hide_relations(self, rows: Iterable[int]) -> None:
        """Takes relations out of every reader's sight, by the `row` column of their view."""
        self.layer.hide(layout.RELATION, rows)

    def hide_open_sites(self, rows: Iterable[int]) -> None:
        self.layer.hide(layout.OPEN_SITE, rows)

    def _file_id(self, path: str | None) -> int | None:
        if path is not None and path not in self._file_ids:
            file = self.files.file(path)
            self._file_ids[path] = file.id if file else None
        return self._file_ids[path]
