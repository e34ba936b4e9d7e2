"""The installed libraries as the resolver reads them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec import msgpack

from callsite.facts.files import Interface
from callsite.facts.library_paths import is_bundled, is_in_workspace
from callsite.facts.locating import LibraryReader, Reader, Scanner
from callsite.languages import catalogue
from callsite.libraries.cache import Cache, cache_folder
from callsite.libraries.disk import Disk, Entry
from callsite.libraries.lowering import Lowerer, cache_key
from callsite.libraries.mounts import Mounts
from callsite.libraries.probes import (
    Answer,
    Probe,
    Question,
    content_digest,
    names_digest,
    presence_digest,
    workspace_digest,
)
from callsite.libraries.repositories import Repositories
from callsite.workspace.text import Unreadable, decode

_T = TypeVar("_T")


class Installed(LibraryReader):
    """The libraries under some mounts, read when they are asked for. Each answer is noted for `probes.record`."""

    def __init__(self, mounts: Mounts) -> None:
        self._disk, self._repositories = Disk(mounts), Repositories(mounts)
        self._cache = Cache(cache_folder())
        self._lowerer = Lowerer(self._cache)
        self._answers: set[Answer] = set()
        self._untaken: list[Answer] = []

    def roots(self, language: str, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        return catalogue.conventions_of(language).library_roots(folder, project, libraries)

    def is_file(self, path: str) -> bool:
        if is_in_workspace(path):
            return self._workspace(Question.PRESENCE, path).presence(path).is_file
        entry = self._find(path)
        return entry is not None and not entry.is_folder

    def is_folder(self, path: str) -> bool:
        if is_in_workspace(path):
            return self._workspace(Question.PRESENCE, path).presence(path).is_folder
        entry = self._find(path)
        return entry is not None and entry.is_folder

    def real_path(self, path: str) -> str | None:
        if is_in_workspace(path):
            return path if any(self._workspace(Question.PRESENCE, path).presence(path)) else None
        entry = self._find(path)
        return entry.path if entry else None

    def names_in(self, folder: str) -> Sequence[str]:
        if is_in_workspace(folder):
            return self._workspace(Question.NAMES, folder).names_in(folder)
        names = self._disk.names_in(folder)
        self._note(Question.NAMES, folder, names_digest(names))
        return names

    def text(self, path: str) -> str | None:
        if is_in_workspace(path):
            return self._workspace(Question.CONTENT, path).text(path)
        return _text_of(self._read(path)[0])

    def scanned(self, paths: Sequence[str], scanner: Scanner[_T]) -> _T:
        if not paths or any(map(is_in_workspace, paths)):
            return super().scanned(paths, scanner)
        files = {path: self._read(path) for path in paths}
        key = cache_key(repr(scanner), *(f"{digest} {path}" for path, (_, digest) in files.items()))
        if (packed := self._cache.get(key)) is not None:
            return msgpack.decode(packed, type=scanner.result_type)
        found = scanner.scan({path: _text_of(data) for path, (data, _) in files.items()})
        with suppress(UnicodeEncodeError):  # a path that is not valid Unicode
            self._cache.put(key, msgpack.encode(found))
        return found

    def interface(self, path: str) -> Interface | None:
        if is_in_workspace(path):
            return self._workspace(Question.CONTENT, path).interface(path)
        data, digest = self._read(path)
        return None if data is None else self._lowerer.interface(path, data, digest)

    def take_answers(self) -> list[Answer]:
        """Returns those that are new since this was last called."""
        taken, self._untaken = self._untaken, []
        return taken

    def close(self) -> None:
        """Ends the worker that lowers files, if one was started."""
        self._lowerer.close()
        self._repositories.close()

    def _workspace(self, question: Question, path: str) -> Repositories:
        """Notes the answer to a question that the caller then puts to the workspace's repositories."""
        self._note(question, path, workspace_digest(self._repositories, Probe(question, path)))
        return self._repositories

    def _read(self, path: str) -> tuple[bytes | None, str]:
        """Returns a file's content and the digest of that."""
        data = self._disk.read(path)
        self._note(Question.CONTENT, path, digest := content_digest(data))
        return data, digest.decode()

    def _find(self, path: str) -> Entry | None:
        entry = self._disk.find(path)
        self._note(Question.PRESENCE, path, presence_digest(entry))
        return entry

    def _note(self, question: Question, path: str, digest: bytes) -> None:
        answer = Probe(question, path), digest
        if answer not in self._answers and not is_bundled(path):
            self._answers.add(answer)
            self._untaken.append(answer)


def _text_of(data: bytes | None) -> str | None:
    try:
        return None if data is None else decode(data).text
    except Unreadable:
        return None
