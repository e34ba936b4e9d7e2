"""Opening an index file, telling damage from other failures, and the one writer's lock."""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from _thread import get_ident

from callsite.schema.refusals import Damaged, Refusal

MAX_WAIT_SECONDS = 1800
_BUSY_SECONDS = 30
_LOCK_POLL_SECONDS = 0.05
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DISK_FAULTS = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM,
)  # fmt: skip

_held: set[tuple[int, str]] = set()
"""Each thread of this process that holds a lock, with the lock's file."""


def connect(location: str, *, create: bool = False) -> sqlite3.Connection:
    """A connection with no implicit transactions. Its owner may hand it to another thread."""
    path = os.path.abspath(location).replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    uri = f"file://{'' if path.startswith('/') else '/'}{path}?mode={'rwc' if create else 'rw'}"
    return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)


def is_damage(error: BaseException) -> bool:
    if isinstance(error, (Damaged, zlib.error)):
        return True
    is_bad_text = isinstance(error, sqlite3.OperationalError) and "Could not decode" in str(error)
    return is_bad_text or _primary_code(error) in _DAMAGE


def as_refusal(error: BaseException, location: str) -> Refusal | None:
    """The refusal for a failure that is the disk's or another process's, and not a fault in our code."""
    code = _primary_code(error)
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return Refusal("index_busy", f"another process holds the index {location}. Try again when it has finished.")
    is_index_file = isinstance(error, OSError) and str(error.filename).startswith(os.path.dirname(location))
    if code in _DISK_FAULTS or is_index_file:
        advice = "Free some space, or set CALLSITE_INDEX_DIR to a folder elsewhere."
        return Refusal("io_error", f"cannot use the index {location}: {error}. {advice}")
    return None


def remove(location: str) -> None:
    """Deletes an index file. Its log goes first, so that no later file of that name is ever paired with it."""
    for suffix in ("-wal", "-shm", "-journal", ""):
        try:
            os.unlink(location + suffix)
        except FileNotFoundError:
            pass


class WriterLock:
    """Held by one thread of one process at a time, and freed when that process dies. Its holder may enter it again.

    It is an empty SQLite database, since SQLite knows how to lock a file on every platform.
    """

    def __init__(self, location: str) -> None:
        self._location = location
        self._holder: sqlite3.Connection | None = None

    def __enter__(self) -> None:
        self._claim = (get_ident(), self._location)
        if self._claim not in _held:
            self._holder = self._acquire()
            _held.add(self._claim)

    def __exit__(self, *_: object) -> None:
        if self._holder:
            _held.remove(self._claim)
            self._holder.close()
            self._holder = None

    def _acquire(self) -> sqlite3.Connection:
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while True:
            try:
                return self._try_to_acquire()
            except sqlite3.Error as error:
                is_late = time.monotonic() > deadline
                if is_damage(error) and not is_late:
                    os.truncate(self._location, 0)
                elif _primary_code(error) != sqlite3.SQLITE_BUSY or is_late:
                    raise as_refusal(error, self._location) or error from None
                time.sleep(_LOCK_POLL_SECONDS)  # here and not in SQLite, so that Ctrl-C is heard

    def _try_to_acquire(self) -> sqlite3.Connection:
        holder = connect(self._location, create=True)
        try:
            holder.execute("PRAGMA busy_timeout = 0")
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN IMMEDIATE")
        except BaseException:
            holder.close()
            raise
        return holder


def _primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
