"""A tree's index, kept fresh: the door through which everything above reads and updates it.

On an unchanged tree a read imports no parser, starts no process and takes no lock.
"""

from __future__ import annotations

import os
import sqlite3
import time
from zlib import crc32

from callsite.index.progress import SyncReport, silence
from callsite.index.stratum import Surroundings, in_order, needs_of
from callsite.schema.refusals import Refusal
from callsite.store import database, state
from callsite.store.home import COMMIT_MARK, Home
from callsite.workspace.options import CAPTURES, IndexOptions
from callsite.workspace.root import OWN_FOLDER, branch_of, find_root
from callsite.workspace.settings import Settings, user_folder
from callsite.workspace.worktree import WorkingTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import TypeVar

    from callsite.index.progress import Progress
    from callsite.index.stratum import Stratum
    from callsite.workers.executor import Executor
    from callsite.workspace.source import Scan, Source

    T = TypeVar("T")

_ATTEMPTS = 3


class Index:
    """It keeps nothing open, and looks at the settings and the branch anew on each call. Threads may share one.

    `source` and `label` are for a snapshot of something other than the working tree, in an index file of its own.
    A label with a `mark` names a snapshot that the user can list: see `sync.snapshots`.
    """

    is_derived = True
    """Whether it was made here from files, and so has the facts and the side tables of every stratum."""

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        progress: Progress | None = None,
        executor: Executor | None = None,
        source: Source | None = None,
        label: str | None = None,
        mark: str = "",
    ) -> None:
        self.root = find_root(root)
        self.progress = progress or silence
        self.executor = executor
        self.source = source
        self.label = label
        self.mark = mark

    def settings(self) -> Settings:
        return Settings(self.root)

    def captures(self) -> frozenset[str]:
        return Visit(self).surroundings().captures

    def path(self) -> str:
        """The index file, whether or not it has been built."""
        return Visit(self).location

    def lock(self) -> database.WriterLock:
        """Keeps every other writer out, for a `with` block. The thread that holds it may still sync."""
        return Visit(self).lock()

    def open(self, strata: Iterable[str] = (), sync: bool | None = None) -> sqlite3.Connection:
        """A connection in a read transaction, with these strata up to date. The caller closes it.

        The files are synced first: always if `sync` is true, never if it is false, and else as the settings say. An
        index that is not there yet is built in any case.
        """
        names = list(strata)
        return self._mending(lambda visit: visit.open(names, sync))

    def connect(self, strata: Iterable[str] = (), sync: bool | None = None) -> _Closing:
        """`open`, for a `with` block."""
        return _Closing(self.open(strata, sync))

    def read(self, ask: Callable[[sqlite3.Connection], T], strata: Iterable[str] = (), sync: bool | None = None) -> T:
        """Answers from one connection. If that meets damage, the index is rebuilt and asked again."""
        names = list(strata)

        def answer(visit: Visit) -> T:
            with _Closing(visit.open(names, sync)) as db:
                return ask(db)

        return self._mending(answer)

    def update(
        self, *, full: bool = False, capture: Sequence[str] | None = None, strata: Iterable[str] = ()
    ) -> SyncReport:
        """Syncs now. `capture` replaces the list of what is captured, for this sync and all later ones."""
        if unknown := set(capture or ()) - set(CAPTURES):
            raise Refusal("invalid_argument", f"cannot capture {min(unknown)!r}. Choose from: {', '.join(CAPTURES)}")
        names, began = list(strata), time.perf_counter()

        def run(visit: Visit) -> SyncReport:
            for name in () if capture is None else CAPTURES:
                visit.home.set_capture(name, name in (capture or ()))
            with _Closing(visit.open(names, sync=True, full=full)) as db:
                visit.report.files = state.file_count(db)
            visit.report.seconds = time.perf_counter() - began
            return visit.report

        return self._mending(run)

    def synced_text(self, db: sqlite3.Connection) -> Callable[[str], str | None]:
        """Gives each file's text as that connection's rows know it, and refuses a file that has changed since."""
        from callsite.store.stored_files import StoredFiles
        from callsite.workspace.source import content_hash
        from callsite.workspace.text import Unreadable, decode

        source, files = Visit(self).source, StoredFiles(db)

        def text_of(path: str) -> str | None:
            file = files.file(path)
            if file is None or file.content_hash is None:
                return None
            try:
                data = source.read(path)
            except Unreadable:
                data = None
            if data is None or content_hash(data) != file.content_hash:
                raise Refusal("file_changed", f"{path} changed after it was indexed. Run the command again")
            try:
                return decode(data).text
            except Unreadable:
                return None

        return text_of

    def discard(self) -> None:
        """Deletes the index file, for a caller that has met damage in it. The next read builds it again."""
        visit = Visit(self)
        with visit.lock():
            database.remove(visit.location)

    def clean(self) -> list[str]:
        """Deletes the indexes of all branches and versions, and gives their paths."""
        home = home_of(self.root, IndexOptions(self.settings()))
        if not os.path.isdir(home.folder):
            return []
        try:
            with self.lock():
                pass  # a sync that is under way ends first; Windows could not delete a lock that is held
            removed = home.clean()
            own_folder = os.path.join(self.root, OWN_FOLDER)
            if os.path.dirname(home.folder) == own_folder and not os.listdir(own_folder):
                os.rmdir(own_folder)
        except OSError as error:
            raise Refusal("io_error", f"cannot delete {error.filename}: {error.strerror}") from None
        return removed

    def _mending(self, act: Callable[[Visit], T]) -> T:
        for attempts_left in reversed(range(_ATTEMPTS)):
            visit = Visit(self)
            try:
                return act(visit)
            except Exception as error:
                was_deleted = isinstance(error, (sqlite3.Error, OSError)) and not os.path.exists(visit.lock_file)
                if database.is_damage(error):
                    visit.discard_if_unchanged()
                elif not (was_deleted and attempts_left):
                    if refusal := database.as_refusal(error, visit.location):
                        raise refusal from None
                    raise
        raise Refusal(
            "io_error", f"the index in {visit.home.folder} is damaged as soon as it is built. Check the disk."
        )


def home_of(root: str, options: IndexOptions) -> Home:
    if options.folder:
        return Home.outside(options.folder, root)
    inside = Home.inside(os.path.join(root, OWN_FOLDER)) if options.in_tree else None
    return inside or Home.outside(user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache"), root)


class Visit:
    """One call on an index, under the settings and on the branch of that moment."""

    def __init__(self, index: Index) -> None:
        self.index = index
        find_root(index.root)  # it may be gone by now, and must not be made again
        self._settings = index.settings()
        self._options = IndexOptions(self._settings)
        self.home = home_of(index.root, self._options)
        self.location = self.home.index_file(index.label or branch_of(index.root) or "tree", index.mark)
        self.lock_file = f"{self.location}.lock"
        self.source = index.source or WorkingTree(index.root, self._options.include, self._options.exclude)
        self.report = SyncReport()
        self._opened_file: tuple[int, int] | None = None
        self._last_scan: tuple[bytes | None, Scan | None] | None = None

    def surroundings(self) -> Surroundings:
        return Surroundings(self.index.root, self._settings, self._options.captures | self.home.captures(CAPTURES))

    def identity(self) -> tuple[str, str | None]:
        """The id of the snapshot, and the commit that it is of."""
        tree = f"{crc32(os.fsencode(self.index.root)):08x}"
        commit = self.index.label if self.index.mark == COMMIT_MARK else None
        return f"{tree}-{commit[:12]}" if commit else tree, commit

    def lock(self) -> database.WriterLock:
        return database.WriterLock(self.lock_file)

    def open(self, names: list[str], sync: bool | None, full: bool = False) -> sqlite3.Connection:
        strata = in_order(names)
        syncs = self._is_due() if sync is None else sync
        db = None if full else self.connect()
        try:
            if db and not (syncs and self.scan(db)) and not any(self.stale(db, strata)):
                return self._checked(db, syncs)
        except BaseException:
            if db:
                db.close()
            raise
        if db:
            db.close()
        from callsite.index.writer import bring_up_to_date

        # The read begins under the lock, so that it sees this sync with its strata, and no part of the next.
        with self.lock():
            return self._checked(bring_up_to_date(self, strata, syncs=syncs, full=full), syncs)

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
        """What changed. It is looked for again only if another process has synced meanwhile."""
        memory = state.source_memory(db)
        if self._last_scan is None or self._last_scan[0] != memory:
            self._last_scan = memory, self.source.scan(memory)
        return self._last_scan[1]

    def stale(self, db: sqlite3.Connection, strata: dict[str, Stratum]) -> Iterator[tuple[str, str | None]]:
        """Each stale stratum with its inputs. One that is updated meanwhile makes those that need it stale."""
        if not strata:
            return
        surroundings, synced = self.surroundings(), state.synced_generation(db)
        for name, stratum in strata.items():
            inputs, last = stratum.inputs(surroundings), state.strata(db)
            beneath = [synced, *(last[need][0] for need in needs_of(name, stratum) if need in last)]
            if name not in last or last[name][1] != inputs or (inputs is not None and last[name][0] < max(beneath)):
                yield name, inputs

    def discard_if_unchanged(self) -> None:
        """Another process may have met the same damage, and rebuilt the index already."""
        with self.lock():
            if self._opened_file == self._file_stamp():
                database.remove(self.location)

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self.location)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _is_due(self) -> bool:
        """The lock file's time is that of the last check, which is kept only where the settings give an interval."""
        if not self._options.interval:
            return True
        try:
            age = time.time() - os.stat(self.lock_file).st_mtime
        except OSError:
            age = time.time()
        return abs(age) >= self._options.interval

    def _checked(self, db: sqlite3.Connection, was_synced: bool) -> sqlite3.Connection:
        if was_synced and self._options.interval:
            try:
                os.utime(self.lock_file)
            except FileNotFoundError:
                pass  # the next query checks again
        return db


class _Closing:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def __enter__(self) -> sqlite3.Connection:
        return self._db

    def __exit__(self, *_: object) -> None:
        self._db.close()
