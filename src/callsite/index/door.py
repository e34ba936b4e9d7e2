"""A tree's index, kept fresh. Every layer above reads and updates it through `Index`.

On an unchanged tree a read imports no parser, starts no process and takes no lock.
"""

from __future__ import annotations

import os
import sqlite3
import time

from callsite.index.access import IndexAccess, IndexSetup, home_of
from callsite.index.progress import SyncReport
from callsite.schema.refusals import Refusal
from callsite.store import database, state
from callsite.workspace.options import CAPTURES, IndexOptions
from callsite.workspace.root import OWN_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import TypeVar

    T = TypeVar("T")

_ATTEMPTS = 3


class Index(IndexSetup):
    """The index of one tree.

    It keeps nothing open, and looks at the settings and the branch anew on each call. Threads may share one.
    """

    is_derived = True
    """Whether it was made here from files, and so has the facts and the side tables of every stratum."""

    def captures(self) -> frozenset[str]:
        return IndexAccess(self).stratum_context().captures

    def path(self) -> str:
        """The index file, whether or not it has been built."""
        return IndexAccess(self).location

    def lock(self) -> database.WriterLock:
        """Keeps every other writer out, for a `with` block. The thread that holds it may still sync."""
        return IndexAccess(self).lock()

    def open(self, strata: Iterable[str] = (), sync: bool | None = None) -> sqlite3.Connection:
        """A connection in a read transaction, with these strata up to date. The caller closes it.

        The files are synced first: always if `sync` is true, never if it is false, and else as the settings say. An
        index that is not there yet is built in any case.
        """
        names = list(strata)
        return self._with_repair(lambda access: _open(access, names, sync))

    def connect(self, strata: Iterable[str] = (), sync: bool | None = None) -> _ScopedConnection:
        """Opens a connection as `open` does, and closes it at the end of a `with` block."""
        return _ScopedConnection(self.open(strata, sync))

    def read(self, ask: Callable[[sqlite3.Connection], T], strata: Iterable[str] = (), sync: bool | None = None) -> T:
        """Answers from one connection. If that meets damage, the index is rebuilt and asked again."""
        names = list(strata)

        def answer(access: IndexAccess) -> T:
            with _ScopedConnection(_open(access, names, sync)) as db:
                return ask(db)

        return self._with_repair(answer)

    def update(
        self, *, full: bool = False, capture: Sequence[str] | None = None, strata: Iterable[str] = ()
    ) -> SyncReport:
        """Syncs now. `capture` replaces the list of what is captured, for this sync and all later ones."""
        if unknown := set(capture or ()) - set(CAPTURES):
            raise Refusal("invalid_argument", f"cannot capture {min(unknown)!r}. Choose from: {', '.join(CAPTURES)}")
        names, began = list(strata), time.perf_counter()

        def run(access: IndexAccess) -> SyncReport:
            if capture is not None:
                for name in CAPTURES:
                    access.home.set_capture(name, name in capture)
            with _ScopedConnection(_open(access, names, sync=True, full=full)) as db:
                access.report.files = state.file_count(db)
            access.report.seconds = time.perf_counter() - began
            return access.report

        return self._with_repair(run)

    def synced_text(self, db: sqlite3.Connection) -> Callable[[str], str | None]:
        """Gives each file's text as that connection's rows know it, and refuses a file that has changed since."""
        from callsite.store.stored_files import StoredFiles
        from callsite.workspace.source import content_hash
        from callsite.workspace.text import Unreadable, decode

        source, files = IndexAccess(self).source, StoredFiles(db)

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
        access = IndexAccess(self)
        with access.lock():
            database.remove(access.location)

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

    def _with_repair(self, act: Callable[[IndexAccess], T]) -> T:
        for attempts_left in reversed(range(_ATTEMPTS)):
            access = IndexAccess(self)
            try:
                return act(access)
            except Exception as error:
                was_deleted = isinstance(error, (sqlite3.Error, OSError)) and not os.path.exists(access.lock_file)
                if database.is_damage(error):
                    access.discard_if_unchanged()
                elif not (was_deleted and attempts_left):
                    if refusal := database.as_refusal(error, access.location):
                        raise refusal from None
                    raise
        raise Refusal(
            "io_error", f"the index in {access.home.folder} is damaged as soon as it is built. Check the disk."
        )


def _open(access: IndexAccess, names: list[str], sync: bool | None, full: bool = False) -> sqlite3.Connection:
    strata = access.index.strata.in_order(names)
    syncs = access.is_due() if sync is None else sync
    db = None if full else access.connect()
    try:
        is_behind = db and syncs and (access.scan(db) or access.libraries_may_have_changed(db))
        if db and not is_behind and not any(access.stale(db, strata)):
            return access.mark_checked(db, syncs)
    except BaseException:
        if db:
            db.close()
        raise
    if db:
        db.close()
    from callsite.index.writer import bring_up_to_date

    # The read begins under the lock, so that it sees this sync with its strata, and no part of the next.
    with access.lock():
        return access.mark_checked(bring_up_to_date(access, strata, syncs=syncs, full=full), syncs)


class _ScopedConnection:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def __enter__(self) -> sqlite3.Connection:
        return self._db

    def __exit__(self, *_: object) -> None:
        self._db.close()
