"""One access to an index: where its file is at that moment, what changed, and which strata are stale."""

from __future__ import annotations

import os
import sqlite3
import time
from zlib import crc32

from callsite.index.progress import SyncReport, silence
from callsite.index.stratum import StratumContext, needs_of
from callsite.libraries import watch
from callsite.store import database, state
from callsite.store.home import COMMIT_MARK, Home
from callsite.workspace.options import CAPTURES, IndexOptions
from callsite.workspace.root import OWN_FOLDER, branch_of, find_root
from callsite.workspace.settings import Settings, user_folder
from callsite.workspace.worktree import WorkingTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from callsite.index.progress import Progress
    from callsite.index.strata import Strata
    from callsite.index.stratum import Stratum
    from callsite.workers.executor import Executor
    from callsite.workspace.source import Scan, Source


class WorkspaceLink:
    """Makes an index that of a tree as a member of a workspace, whose other repositories it reads as libraries."""

    def __init__(self, workspace_file: str, mount: str) -> None:
        self.workspace_file = workspace_file
        self.mount = mount
        """See `libraries.mounts.workspace_mount`."""


class IndexSetup:
    """Which index is meant, and what it is built with.

    `source` and `label` are for a snapshot of something other than the working tree, in an index file of its own.
    A label with a `mark` names a snapshot that the user can list: see `snapshots.catalogue`.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        strata: Strata,
        progress: Progress | None = None,
        executor: Executor | None = None,
        source: Source | None = None,
        label: str | None = None,
        mark: str = "",
    ) -> None:
        self.root = find_root(root)
        self.strata = strata
        self.progress = progress or silence
        self.executor = executor
        self.source = source
        self.label = label
        self.mark = mark
        self.link: WorkspaceLink | None = None

    def settings(self) -> Settings:
        return Settings(self.root)


def home_of(root: str, options: IndexOptions) -> Home:
    if options.folder:
        return Home.outside(options.folder, root)
    inside = Home.inside(os.path.join(root, OWN_FOLDER)) if options.in_tree else None
    return inside or Home.outside(user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache"), root)


class IndexAccess:
    """One access to an index, under the settings and on the branch of that moment."""

    def __init__(self, index: IndexSetup) -> None:
        self.index = index
        find_root(index.root)  # it may be gone by now, and must not be made again
        self.settings = index.settings()
        self._options = IndexOptions(self.settings)
        self.home = home_of(index.root, self._options)
        label, link = index.label or branch_of(index.root) or "tree", index.link
        self.location = self.home.index_file(f"{label} in {link.workspace_file}" if link else label, index.mark)
        self.workspace_mount = link.mount if link else ""
        self.lock_file = f"{self.location}.lock"
        self.source = index.source or WorkingTree(index.root, self._options.include, self._options.exclude)
        self.report = SyncReport()
        self._opened_file: tuple[int, int] | None = None
        self._scans: dict[bytes | None, Scan | None] = {}
        """The last scan, by the source's memory that it started from."""

    def stratum_context(self) -> StratumContext:
        return StratumContext(self.index.root, self.settings, self._options.captures | self.home.captures(CAPTURES))

    def identity(self) -> tuple[str, str | None]:
        """The id of the snapshot, and the commit that it is of."""
        tree = f"{crc32(os.fsencode(self.index.root)):08x}"
        commit = self.index.label if self.index.mark == COMMIT_MARK else None
        return f"{tree}-{commit[:12]}" if commit else tree, commit

    def lock(self) -> database.WriterLock:
        return database.WriterLock(self.lock_file)

    def connect(self) -> sqlite3.Connection | None:
        """A connection in a transaction, or None if there is no index yet."""
        self._opened_file = self._file_stamp()
        try:
            db = database.connect(self.location)
        except sqlite3.OperationalError:
            if self._opened_file and self._opened_file == self._file_stamp():
                raise
            return None
        try:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("BEGIN")
            state.check_is_index(db)
        except BaseException:
            db.close()
            raise
        return db

    def scan(self, db: sqlite3.Connection) -> Scan | None:
        """Returns what changed in the source. It scans again only if another process has synced meanwhile."""
        memory = state.source_memory(db)
        if memory not in self._scans:
            self._scans = {memory: self.source.scan(memory)}
        return self._scans[memory]

    def libraries_may_have_changed(self, db: sqlite3.Connection) -> bool:
        return watch.may_have_changed(db, self.index.root, self.settings.user, self.workspace_mount)

    def stale(self, db: sqlite3.Connection, strata: dict[str, Stratum]) -> Iterator[tuple[str, str | None]]:
        """Yields each stale stratum with its inputs. Updating one between two yields makes those that need it stale."""
        if not strata:
            return
        context, synced = self.stratum_context(), state.synced_generation(db)
        for name, stratum in strata.items():
            inputs, updates = stratum.inputs(context), state.strata(db)
            if name not in updates:
                yield name, inputs
                continue
            generations = {other: generation for other, (generation, _) in updates.items()}
            newest_beneath = max([synced, *(generations.get(need, synced) for need in needs_of(name, stratum))])
            generation, last_inputs = updates[name]
            if last_inputs != inputs or (inputs is not None and generation < newest_beneath):
                yield name, inputs

    def discard_if_unchanged(self) -> None:
        """Deletes the damaged index file, unless another process has rebuilt it since it was opened."""
        with self.lock():
            if self._opened_file == self._file_stamp():
                database.remove(self.location)

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.location)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def is_due(self) -> bool:
        """Whether the settings' interval has passed since the last check, whose time is that of the lock file."""
        if not self._options.interval:
            return True
        try:
            age = time.time() - os.stat(self.lock_file).st_mtime
        except OSError:
            age = time.time()
        return abs(age) >= self._options.interval

    def mark_checked(self, db: sqlite3.Connection, was_synced: bool) -> sqlite3.Connection:
        if was_synced and self._options.interval:
            try:
                os.utime(self.lock_file)
            except FileNotFoundError:
                pass  # the next query checks again
        return db
