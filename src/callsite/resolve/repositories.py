"""Where imports point among the other repositories of a workspace.

Each is located by the rules that bind its own imports, so its settings, aliases and sources count as they do for it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from callsite.facts.library_paths import NAMED, PUBLISHERS, WORKSPACE, in_repository, search_in, split_repository
from callsite.facts.locating import Ambiguous, Elsewhere, InFile, InFolder, InNamespace, Location, Locator, Reader
from callsite.resolve.library_files import LibraryFiles

_T = TypeVar("_T")
_END_OF_PACKAGE = re.compile(r"[./?]|$")

Offers = dict[tuple[str, str], str]
"""The library path of the folder from which each package is found, by its family and its name."""


def offers(files: LibraryFiles) -> Offers:
    """It is empty unless the project is asked as a member of a workspace."""
    return files.remembered(_read_offers, WORKSPACE)[0]


def _read_offers(reader: Reader, path: str) -> tuple[Offers]:
    return ({(family, name): folder for family, name, folder in json.loads(reader.text(path) or "[]")},)


def offered(files: LibraryFiles, locator: Locator, family: str, specifier: str) -> Location | None:
    """Where an import points in the repository that offers its package. It is `Elsewhere` if none does."""
    if folders := offers(files):
        for end in reversed(list(_END_OF_PACKAGE.finditer(specifier))):
            if folder := folders.get((family, specifier[: end.start()])):
                return locate(files, locator, specifier, folder)
    return Elsewhere(specifier)


def locate(files: LibraryFiles, locator: Locator, specifier: str, folder: str) -> Location | None:
    """Where an import that is written in a folder of a repository points."""
    repository, inner = split_repository(folder)
    return _mounted(repository, locator.locate(specifier, inner, _RepositoryFiles(files, repository)))


def submodule(files: LibraryFiles, locator: Locator, parent: InFile | InFolder, name: str) -> Location | None:
    repository = split_repository(parent.path)[0]
    own = _moved(parent, lambda path: split_repository(path)[1])
    return _mounted(repository, locator.submodule(own, name, _RepositoryFiles(files, repository)))


def _mounted(repository: str, location: Location | None) -> Location | None:
    def mounted(each: InFile | InFolder | Elsewhere) -> InFile | InFolder | Elsewhere:
        return each if isinstance(each, Elsewhere) else _moved(each, lambda path: in_repository(repository, path))

    if isinstance(location, Ambiguous):
        return Ambiguous(tuple(map(mounted, location.candidates)))
    if isinstance(location, InNamespace):
        return InNamespace(in_repository(repository, location.name))
    return None if location is None else mounted(location)


def _moved(location: InFile | InFolder, move: Callable[[str], str]) -> InFile | InFolder:
    if isinstance(location, InFile):
        return InFile(move(location.path))
    return InFolder(move(location.path), tuple(map(move, location.other_portions)))


class _RepositoryFiles(Reader):
    """A repository's files by their paths from its own root, as a locator expects them."""

    def __init__(self, files: LibraryFiles, repository: str) -> None:
        self._files, self._repository = files, repository

    def is_file(self, path: str) -> bool:
        return self._files.is_file(in_repository(self._repository, path))

    def is_folder(self, path: str) -> bool:
        return self._files.is_folder(in_repository(self._repository, path))

    def text(self, path: str) -> str | None:
        return self._files.text(in_repository(self._repository, path))

    def named(self, file_name: str) -> Sequence[str]:
        return self._search(NAMED, file_name)

    def publishers(self, key: str) -> Sequence[str]:
        return self._search(PUBLISHERS, key)

    def remembered(self, find: Callable[[Reader, str], tuple[_T, ...]], subject: str) -> tuple[_T, ...]:
        return self._files.memo.get((_RepositoryFiles, self._repository, find, subject), find, self, subject)

    def _search(self, search: str, subject: str) -> list[str]:
        found = self._files.names_in(search_in(self._repository, search, subject))
        return [split_repository(path)[1] for path in found]
