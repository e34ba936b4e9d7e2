"""The snapshots that stand beside a working tree's index: those of commits, and those that were imported."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from callsite.index.access import IndexAccess
from callsite.index.door import Index
from callsite.store import database, state
from callsite.store.archives import Archive, Archives
from callsite.store.home import COMMIT_MARK
from callsite.workspace.options import IndexOptions
from callsite.workspace.revision import Revision, commit_of


class Kept(NamedTuple):
    """`name` is the commit, unless the snapshot was imported under another."""

    name: str
    location: str
    is_imported: bool
    revision: str | None
    indexed_at: str
    files: int


def commit_index(tree: Index, revision: str) -> Index:
    """A commit's index starts as a copy of the newest one, so only the files that differ are parsed."""
    options = IndexOptions(tree.settings())
    source = Revision(tree.root, revision, options.include, options.exclude)
    return Index(
        tree.root, strata=tree.strata, progress=tree.progress, source=source, label=source.commit, mark=COMMIT_MARK
    )


def snapshot_at(tree: Index, name: str, warn: Callable[[str], None]) -> Index:
    """An import of that name; else the commit's own index, unless only an import of the commit is at hand."""
    archives = _archives(tree, warn)
    if archive := archives.named(name):
        return _imported(tree, archive)
    commit = commit_of(tree.root, name)
    own = commit_index(tree, commit)
    if not os.path.exists(own.path()) and (archive := archives.named(commit)):
        return _imported(tree, archive)
    return own


def kept_snapshots(tree: Index, warn: Callable[[str], None]) -> list[Kept]:
    """The newest first."""
    imports = [
        Kept(archive.name, archive.location, True, archive.revision, archive.indexed_at, archive.files)
        for archive in _archives(tree, warn).all(warn)
    ]
    return sorted([*imports, *_kept_commits(tree)], key=lambda kept: os.path.getmtime(kept.location), reverse=True)


def delete(tree: Index, snapshot: Kept) -> None:
    index_file = snapshot.location
    if snapshot.is_imported and (archive := Archives(tree.root).named(snapshot.name)):
        index_file = _imported(tree, archive).path()
        archive.delete()
    with database.WriterLock(f"{index_file}.lock"):
        database.remove(index_file)
    database.remove(f"{index_file}.lock")


def _archives(tree: Index, warn: Callable[[str], None]) -> Archives:
    home = IndexAccess(tree).home
    if home.sole_copies():
        from callsite.store.released_imports import convert

        convert(tree.root, home, warn)
    return Archives(tree.root)


def _imported(tree: Index, archive: Archive) -> Index:
    from callsite.snapshots.imported import Imported

    return Imported(tree, archive)


def _kept_commits(tree: Index) -> Iterator[Kept]:
    """An index that is damaged is deleted."""
    for location in IndexAccess(tree).home.index_files(COMMIT_MARK):
        try:
            with closing(database.connect(location)) as db:
                state.check_is_index(db)
                revision, indexed_at = state.snapshot_origin(db)
                files = state.file_count(db)
        except Exception as error:
            if database.is_damage(error):
                database.remove(location)
            elif os.path.exists(location):
                raise
            continue
        yield Kept(revision or "", location, False, revision, indexed_at, files)
