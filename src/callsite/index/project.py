"""The project as the resolver reads it: straight from the index, or as a copy that can be sent to a worker."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence

from callsite.facts.files import Body, FileFacts, Interface
from callsite.facts.locating import Reader, names_of
from callsite.libraries.installed import Installed
from callsite.store import state
from callsite.store.stored_files import StoredFiles


class StoredProject(Reader):
    """A project that reads from the index on demand, so that a one-file sync costs the same at any size."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.files = StoredFiles(db)
        self.libraries = Installed(state.library_mounts(db))

    def is_file(self, path: str) -> bool:
        return self.files.file(path) is not None

    def is_folder(self, path: str) -> bool:
        return self.files.has_folder(path)

    def text(self, path: str) -> str | None:
        return self.files.manifest(path)

    def named(self, file_name: str) -> Sequence[str]:
        return self.files.named(file_name)

    def interface(self, path: str) -> Interface | None:
        data = self.files.interface(path)
        return None if data is None else Interface.from_bytes(data)

    def publishers(self, key: str) -> Sequence[str]:
        return self.files.publishers(key)

    def summarised(self, key: str) -> Sequence[str]:
        return self.files.summarised(key)

    def facts(self, path: str) -> FileFacts | None:
        interface, body = self.interface(path), self.files.body(path)
        return FileFacts(interface, Body.from_bytes(body)) if interface and body else None


class CopiedProject(Reader):
    """A project in memory, for a worker. Interfaces stay packed until they are asked for."""

    def __init__(self, files: StoredFiles, libraries: Installed, with_summaries: bool) -> None:
        self.libraries = libraries
        paths = files.paths()
        self._paths = set(paths)
        self._folders = {"", *folders_above(paths)}
        self._named = _grouped((name, path) for path in paths for name in names_of(path))
        self._manifests = dict(files.all_manifests())
        self._interfaces = dict(files.all_interfaces())
        self._publishers = _grouped(files.all_publications())
        self._summaries = _grouped(files.all_summaries()) if with_summaries else {}

    def is_file(self, path: str) -> bool:
        return path in self._paths

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def text(self, path: str) -> str | None:
        return self._manifests.get(path)

    def named(self, file_name: str) -> Sequence[str]:
        return self._named.get(file_name, ())

    def interface(self, path: str) -> Interface | None:
        data = self._interfaces.get(path)
        return None if data is None else Interface.from_bytes(data)

    def publishers(self, key: str) -> Sequence[str]:
        return self._publishers.get(key, ())

    def summarised(self, key: str) -> Sequence[str]:
        return self._summaries.get(key, ())


def folders_above(paths: Iterable[str]) -> set[str]:
    """Every folder that holds one of the paths, at any depth, but the root."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
