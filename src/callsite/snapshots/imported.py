"""The index of an imported snapshot. It is derived from the snapshot's archive, whenever it is missing."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from callsite.index.access import IndexAccess
from callsite.index.door import Index
from callsite.index.lower_job import neighbourhood
from callsite.index.progress import SyncReport
from callsite.schema.records import CodeIndexSnapshot
from callsite.schema.refusals import Refusal
from callsite.snapshots.export_files import Line, read_export
from callsite.store import database, state
from callsite.store.archives import Archive
from callsite.store.drafts import new_index
from callsite.store.home import IMPORT_MARK
from callsite.store.layers import Layer
from callsite.store.loader import Loader
from callsite.workspace.source import Source
from callsite.workspace.text import Unreadable


class Imported(Index):
    """The index of an imported snapshot. It is never synced, and quotes the source text that came with it."""

    is_derived = False

    def __init__(self, tree: Index, archive: Archive) -> None:
        super().__init__(
            tree.root, strata=tree.strata, source=_KeptTexts(self.path), label=archive.token, mark=IMPORT_MARK
        )
        self.archive = archive

    def captures(self) -> frozenset[str]:
        return frozenset()

    def open(self, strata: Iterable[str] = (), sync: bool | None = None) -> sqlite3.Connection:
        access = IndexAccess(self)
        if db := access.connect():
            return db
        with access.lock():
            while (db := access.connect()) is None:
                lines = read_export(self.archive.location, header_lines=1)
                with self.loading(snapshot_of(lines, self.archive.location)) as loader:
                    for line in lines:
                        loader.add(line.record)
        return db

    @contextmanager
    def loading(self, snapshot: CodeIndexSnapshot) -> Iterator[Loader]:
        """Gives what takes the other records. The index is built as a draft, so a refusal leaves all as it was."""
        access = IndexAccess(self)
        with access.lock(), new_index(access.location, snapshot.id, snapshot.revision) as db:
            loader = Loader(db, snapshot, neighbourhood)
            yield loader
            loader.finish()
            for name, stratum in self.strata.in_order(self.strata.names()).items():
                Layer(db, name).reset(stratum.tables, ())
                if restore := self.strata[name].restore:
                    restore(_Everything(db, loader.files))
        access.home.sweep(access.location)

    def update(
        self, *, full: bool = False, capture: Sequence[str] | None = None, strata: Iterable[str] = ()
    ) -> SyncReport:
        raise Refusal("unsupported", f'"{self.archive.name}" was imported, and has no files to index')

    def synced_text(self, db: sqlite3.Connection) -> Callable[[str], str | None]:
        return lambda path: state.kept_text(db, path)


def snapshot_of(lines: Iterator[Line], location: str) -> CodeIndexSnapshot:
    """Takes the first line of an export."""
    first = next(lines, None)
    if first is None or not isinstance(first.record, CodeIndexSnapshot):
        raise Refusal("invalid_file", f"{location} does not start with a snapshot, as `callsite export` does")
    return first.record


class _KeptTexts(Source):
    def __init__(self, location: Callable[[], str]) -> None:
        self._locate, self._location = location, ""

    def read(self, path: str) -> bytes:
        self._location = self._location or self._locate()
        with closing(database.connect(self._location)) as db:
            if (text := state.kept_text(db, path)) is None:
                raise Unreadable("not in the export")
        return text.encode()


class _Everything(NamedTuple):
    """All files, as the changes from which a stratum is restored."""

    db: sqlite3.Connection
    changed: Collection[str]
    removed: Collection[str] = ()

    def text(self, path: str) -> str | None:
        return state.kept_text(self.db, path)
