"""The user's cache of libraries' interfaces, which all trees share."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from zlib import crc32

from callsite.workspace.settings import user_folder

MAX_CACHE_BYTES = 512 * 2**20
SHARDS = 64
"""Each is a folder with an equal part of the bound, so that a write has few entries to look through."""
_SUM_BYTES = 4
_POLL_SECONDS = 0.005


def cache_folder() -> str:
    return os.path.join(user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache"), "libraries")


class Cache:
    """A file for each entry, named by a hexadecimal digest of all that it was made from.

    An entry appears whole, by a rename, so writers need no lock. One that is damaged counts as missing, and a cache
    that cannot be written only makes reading slower. The entries that were used longest ago go first.
    """

    def __init__(self, folder: str, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self._folder = folder
        self._max_shard_bytes = max_bytes // SHARDS

    def get(self, key: str) -> bytes | None:
        location = os.path.join(self._shard(key), key)
        try:
            with open(location, "rb") as file:
                stored_sum, value = file.read(_SUM_BYTES), file.read()
        except OSError:
            return None
        if stored_sum != _checksum(key, value):
            return None
        with suppress(OSError):
            os.utime(location)
        return value

    def put(self, key: str, value: bytes) -> None:
        if _SUM_BYTES + len(value) > self._max_shard_bytes:
            return  # it would displace every other entry of its shard, and then itself
        shard = self._shard(key)
        with suppress(OSError):
            os.makedirs(shard, mode=0o700, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=shard)
            try:
                with open(descriptor, "wb") as file:
                    file.write(_checksum(key, value) + value)
                os.replace(draft, os.path.join(shard, key))
            finally:
                self._trim(shard)

    @contextmanager
    def claim(self, key: str, seconds: float) -> Iterator[None]:
        """Waits up to some seconds for another process that is making an entry, and has others wait in turn.

        It only saves work, so the block runs even if nothing can be locked.
        """
        with ExitStack() as held:
            with suppress(OSError):
                os.makedirs(self._folder, mode=0o700, exist_ok=True)
                claims = held.enter_context(open(os.path.join(self._folder, "claims"), "ab"))
                _lock_byte(claims.fileno(), int(key[:7], 16), seconds)
            yield

    def _shard(self, key: str) -> str:
        return os.path.join(self._folder, f"{int(key[:4], 16) % SHARDS:02x}")

    def _trim(self, shard: str) -> None:
        entries = []
        for name in os.listdir(shard):
            with suppress(OSError):  # another writer may have removed it
                status = os.lstat(location := os.path.join(shard, name))
                entries.append((status.st_mtime_ns, status.st_size, location))
        kept = 0
        for _, size, location in sorted(entries, reverse=True):
            kept += size
            if kept > self._max_shard_bytes:
                with suppress(OSError):
                    os.unlink(location)


def _lock_byte(descriptor: int, offset: int, seconds: float) -> None:
    """The lock ends when the file is closed or the process dies."""
    if sys.platform != "win32":
        import fcntl

        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, offset)
                return
            time.sleep(_POLL_SECONDS)


def _checksum(key: str, value: bytes) -> bytes:
    return crc32(value, crc32(key.encode())).to_bytes(_SUM_BYTES, "big")
