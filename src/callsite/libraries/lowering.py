"""Lowering a library's file to its interface, in a worker, so that a parser which crashes or stalls costs one file."""

from __future__ import annotations

import os
import time
import weakref
from hashlib import sha256

from callsite.facts.files import PARTLY_READ, Interface
from callsite.languages import catalogue
from callsite.libraries.cache import Cache
from callsite.store.version import extractor_version
from callsite.workers.executor import Call, Failure
from callsite.workers.processes import Lane
from callsite.workspace.text import decode

MAX_LOWER_SECONDS = 10
RETRY_SECONDS = 600
"""How long a failure stays cached. Its cause may have been the machine's, such as a lack of memory."""
_FAILED_AT = b"failed at "
"""What is cached, with the time after it, for a file that could not be lowered."""


def cache_key(*sources: str) -> str:
    """Names the entry that this build of callsite makes from some sources."""
    return sha256(os.fsencode("\0".join((extractor_version(), *sources)))).hexdigest()


class Lowerer:
    """Gives interfaces from the cache, and starts a worker when it first misses one."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._lane: Lane[str, str, bytes, bytes] | None = None
        self._owner = 0
        """The process whose child the worker is. One that is forked from it must start its own."""

    def __reduce__(self) -> tuple[type[Lowerer], tuple[Cache]]:
        return Lowerer, (self._cache,)

    def interface(self, path: str, data: bytes, digest: str) -> Interface | None:
        language = catalogue.language_of(path)
        if language is None or not catalogue.is_parsed(language):
            return None
        key = cache_key(digest, path)
        packed = self._cached(key)
        if packed is None:
            # Workers start together, and so all want the same few large files at once.
            with self._cache.claim(key, MAX_LOWER_SECONDS):
                if (packed := self._cached(key)) is None:
                    [(_, result)] = self._worker().run([(language, path, data)])
                    packed = b"%b%d" % (_FAILED_AT, time.time()) if isinstance(result, Failure) else result
                    self._cache.put(key, packed)
        return None if packed.startswith(_FAILED_AT) else Interface.from_bytes(packed)

    def close(self) -> None:
        if self._lane:
            _close(self._lane, self._owner)
        self._lane = None

    def _cached(self, key: str) -> bytes | None:
        """Returns an entry, unless it is a failure that is due to be tried again."""
        packed = self._cache.get(key)
        if packed is not None and packed.startswith(_FAILED_AT):
            age = time.time() - int(packed.removeprefix(_FAILED_AT))
            return packed if 0 <= age < RETRY_SECONDS else None
        return packed

    def _worker(self) -> Lane[str, str, bytes, bytes]:
        if self._lane is None or self._owner != os.getpid():
            self._lane, self._owner = Lane(Call(_lower, MAX_LOWER_SECONDS)), os.getpid()
            weakref.finalize(self, _close, self._lane, self._owner)
        return self._lane


def _close(lane: Lane[str, str, bytes, bytes], owner: int) -> None:
    if owner == os.getpid():
        lane.close()


def _lower(language: str, path: str, data: bytes) -> bytes:
    facts = catalogue.load(language).lower(path, decode(data).text)
    if facts.body.unread:
        facts.interface.published[PARTLY_READ] = ()
    return facts.interface.to_bytes()
