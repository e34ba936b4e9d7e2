"""The user's cache of libraries' interfaces, which all trees share."""

from __future__ import annotations

import os
import tempfile
from contextlib import suppress
from zlib import crc32

from callsite.workspace.settings import user_folder

MAX_CACHE_BYTES = 512 * 2**20
SHARDS = 64
"""Each is a folder with an equal part of the bound, so that a write has few entries to look through."""
_SUM_BYTES = 4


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


def _checksum(key: str, value: bytes) -> bytes:
    return crc32(value, crc32(key.encode())).to_bytes(_SUM_BYTES, "big")
