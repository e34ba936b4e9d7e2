"""The installed libraries' files as locators see them, with each question recorded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from callsite.facts.locating import LibraryReader, Scanner
from callsite.resolve import lookups
from callsite.resolve.memo import Memo

_T = TypeVar("_T")


class LibraryFiles(LibraryReader):
    def __init__(self, libraries: LibraryReader, memo: Memo) -> None:
        self._libraries, self.memo = libraries, memo

    def is_file(self, path: str) -> bool:
        self.memo.current.lookups.append(lookups.of_path(path))
        return self._libraries.is_file(path)

    def is_folder(self, path: str) -> bool:
        self.memo.current.lookups.append(lookups.of_path(path))
        return self._libraries.is_folder(path)

    def real_path(self, path: str) -> str | None:
        self.memo.current.lookups.append(lookups.of_path(path))
        return self._libraries.real_path(path)

    def names_in(self, folder: str) -> Sequence[str]:
        self.memo.current.lookups.append(lookups.of_text(folder))
        return self._libraries.names_in(folder)

    def text(self, path: str) -> str | None:
        self.memo.current.lookups.append(lookups.of_text(path))
        return self._libraries.text(path)

    def scanned(self, paths: Sequence[str], scanner: Scanner[_T]) -> _T:
        self.memo.current.lookups.extend(map(lookups.of_text, paths))
        return self._libraries.scanned(paths, scanner)

    def remembered(self, find: Callable[[LibraryReader, str], tuple[_T, ...]], subject: str) -> tuple[_T, ...]:
        return self.memo.get((LibraryFiles, find, subject), find, self, subject)
