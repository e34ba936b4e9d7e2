"""The snapshots that stand beside a working tree's index: those of commits, and those that were imported."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from callsite.schema.refusals import Refusal
from callsite.store import database, state
from callsite.store.home import COMMIT_MARK, IMPORT_MARK
from callsite.sync.index import Index, Visit
from callsite.sync.progress import SyncReport
from callsite.workspace.options import IndexOptions
from callsite.workspace.revision import Revision, commit_of
from callsite.workspace.source import Source
from callsite.workspace.text import Unreadable


class Kept(NamedTuple):
    """`name` is the commit, unless the snapshot was imported under another."""

    name: str
    location: str
    is_imported: bool
    revision: str | None
    indexed_at: str
    files: int


def commit_index(tree: Index, revision: str) -> Index:
    """It starts as a copy of the newest index, so only the files that differ from that are parsed."""
    options = IndexOptions(tree.settings())
    source = Revision(tree.root, revision, options.include, options.exclude)
    return Index(tree.root, progress=tree.progress, source=source, label=source.commit, mark=COMMIT_MARK)


def snapshot_at(tree: Index, name: str) -> Index:
    """An import of that name; else the commit's own index, unless only an import of the commit is at hand."""
    if os.path.exists((imported := Imported(tree, name)).path()):
        return imported
    commit = commit_of(tree.root, name)
    own, imported = commit_index(tree, commit), Imported(tree, commit)
    return imported if os.path.exists(imported.path()) and not os.path.exists(own.path()) else own


def kept_snapshots(tree: Index) -> Iterator[Kept]:
    """The newest first. One that is damaged is deleted."""
    for location in Visit(tree).home.index_files(COMMIT_MARK, IMPORT_MARK):
        try:
            with closing(database.connect(location)) as db:
                state.check_is_index(db)
                name, (revision, indexed_at) = state.imported_name(db), state.snapshot_origin(db)
                files = state.file_count(db)
        except Exception as error:
            if database.is_damage(error):
                database.remove(location)
            elif os.path.exists(location):
                raise
            continue
        yield Kept(name or revision or "", location, name is not None, revision, indexed_at, files)


def delete(snapshot: Kept) -> None:
    with database.WriterLock(f"{snapshot.location}.lock"):
        database.remove(snapshot.location)
    database.remove(f"{snapshot.location}.lock")


class Imported(Index):
    """It is read as it was loaded, and quotes the source text that came with it."""

    is_derived = False

    def __init__(self, tree: Index, name: str) -> None:
        super().__init__(tree.root, source=_KeptTexts(self.path), label=name, mark=IMPORT_MARK)

    def captures(self) -> frozenset[str]:
        return frozenset()

    def open(self, strata: Iterable[str] = (), sync: bool | None = None) -> sqlite3.Connection:
        if (db := Visit(self).connect()) is None:
            raise Refusal("not_found", f'the imported snapshot "{self.label}" is gone. Import its file again')
        return db

    def update(
        self, *, full: bool = False, capture: Sequence[str] | None = None, strata: Iterable[str] = ()
    ) -> SyncReport:
        raise Refusal("unsupported", f'"{self.label}" was imported, and has no files to index')

    def synced_text(self, db: sqlite3.Connection) -> Callable[[str], str | None]:
        return lambda path: state.kept_text(db, path)


class _KeptTexts(Source):
    def __init__(self, location: Callable[[], str]) -> None:
        self._locate, self._location = location, ""

    def read(self, path: str) -> bytes:
        self._location = self._location or self._locate()
        with closing(database.connect(self._location)) as db:
            if (text := state.kept_text(db, path)) is None:
                raise Unreadable("not in the export")
        return text.encode()
