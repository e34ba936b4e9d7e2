"""The installed libraries as the resolver reads them."""

from __future__ import annotations

from collections.abc import Sequence

from callsite.facts.files import Interface
from callsite.facts.locating import LibraryReader, Reader
from callsite.languages import catalogue
from callsite.libraries.cache import Cache, cache_folder
from callsite.libraries.disk import Disk
from callsite.libraries.lowering import Lowerer
from callsite.libraries.mounts import Mounts
from callsite.workspace.source import content_hash
from callsite.workspace.text import Unreadable, decode


class Installed(LibraryReader):
    """The libraries under some mounts, read when they are asked for."""

    def __init__(self, mounts: Mounts) -> None:
        self._disk = Disk(mounts)
        self._lowerer = Lowerer(Cache(cache_folder()))

    def roots(self, language: str, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        return catalogue.conventions_of(language).library_roots(folder, project, libraries)

    def is_file(self, path: str) -> bool:
        entry = self._disk.find(path)
        return entry is not None and not entry.is_folder

    def is_folder(self, path: str) -> bool:
        entry = self._disk.find(path)
        return entry is not None and entry.is_folder

    def real_path(self, path: str) -> str | None:
        entry = self._disk.find(path)
        return entry.path if entry else None

    def names_in(self, folder: str) -> Sequence[str]:
        return self._disk.names_in(folder)

    def text(self, path: str) -> str | None:
        data = self._disk.read(path)
        try:
            return None if data is None else decode(data).text
        except Unreadable:
            return None

    def interface(self, path: str) -> Interface | None:
        data = self._disk.read(path)
        return None if data is None else self._lowerer.interface(path, data, content_hash(data))

    def close(self) -> None:
        """Ends the worker that lowers files, if one was started."""
        self._lowerer.close()
