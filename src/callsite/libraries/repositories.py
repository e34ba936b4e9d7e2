"""The other repositories of a workspace as libraries. They are read from their own indexes, and never from the disk.

So only the files that count in a repository can be reached, and none is parsed a second time.
"""

from __future__ import annotations

import json
import os
import sqlite3
from contextlib import suppress
from typing import NamedTuple

from callsite.facts.files import Interface
from callsite.facts.library_paths import NAMED, PUBLISHERS, WORKSPACE, in_repository, split_repository
from callsite.libraries.mounts import Mounts
from callsite.store import database
from callsite.store.stored_files import StoredFiles


class Presence(NamedTuple):
    is_file: bool
    is_folder: bool


class Repositories:
    """Answers for the library paths under `WORKSPACE`, whose mount is made by `mounts.workspace_mount`.

    A repository whose index cannot be read has no files. Its next sync changes the mount, and all is asked again.
    """

    def __init__(self, mounts: Mounts) -> None:
        self._mount = mounts.get(WORKSPACE, "")
        described = json.loads(self._mount or "{}")
        self._offers: str | None = json.dumps(described["offers"]) if described else None
        self._indexes: dict[str, str] = described.get("indexes", {})
        self._connections: dict[tuple[int, str], sqlite3.Connection] = {}
        """By process and repository, since a forked worker must not use its parent's."""

    def __reduce__(self) -> tuple[type[Repositories], tuple[Mounts]]:
        return Repositories, ({WORKSPACE: self._mount},)

    def presence(self, path: str) -> Presence:
        name, inner = split_repository(path)
        with suppress(sqlite3.Error, KeyError):
            files = self._files(name)
            return Presence(files.file(inner) is not None, files.has_folder(inner))
        return Presence(is_file=False, is_folder=False)

    def text(self, path: str) -> str | None:
        """Returns the text of a manifest. That of `WORKSPACE` itself lists the packages that are offered."""
        if path == WORKSPACE:
            return self._offers
        name, inner = split_repository(path)
        with suppress(sqlite3.Error, KeyError):
            return self._files(name).manifest(inner)
        return None

    def content(self, path: str) -> bytes | None:
        """Returns all that can be read of a file. An edit that leaves its interface as it was does not change this."""
        text = (self.text(path) or "").encode("utf-8", "surrogatepass")
        return text + (self._packed_interface(path) or b"") or None

    def interface(self, path: str) -> Interface | None:
        if (packed := self._packed_interface(path)) is None:
            return None
        interface = Interface.from_bytes(packed)
        interface.path = path
        return interface

    def names_in(self, path: str) -> list[str]:
        """Returns the library paths that a search of `facts.library_paths` finds. No folder is ever listed."""
        place, subject = split_repository(path)
        name, _, search = place.partition("#")
        with suppress(sqlite3.Error, KeyError):
            files = self._files(name)
            found = {NAMED: files.named, PUBLISHERS: files.publishers}[search](subject)
            return [in_repository(name, each) for each in found]
        return []

    def close(self) -> None:
        for key in [key for key in self._connections if key[0] == os.getpid()]:
            self._connections.pop(key).close()

    def __del__(self) -> None:
        self.close()

    def _packed_interface(self, path: str) -> bytes | None:
        name, inner = split_repository(path)
        with suppress(sqlite3.Error, KeyError):
            return self._files(name).interface(inner)
        return None

    def _files(self, name: str) -> StoredFiles:
        key = os.getpid(), name
        if key not in self._connections:
            self._connections[key] = database.connect(self._indexes[name])
        return StoredFiles(self._connections[key])
