"""Which folders of libraries the project's imports see, and which imported packages are in none of them."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from callsite.admin.results import Environment, NotFollowed, NotInstalled
from callsite.facts.library_paths import TREE, mount_of
from callsite.facts.locating import Ambiguous, Elsewhere, LibraryReader, Location
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.libraries.disk import Disk
from callsite.store import state
from callsite.store.status import imported_packages

_MISSING = "missing"


class Survey(NamedTuple):
    """The packages come most imported first."""

    environments: list[Environment]
    not_installed: list[NotInstalled]
    not_followed: list[NotFollowed]


def survey(db: sqlite3.Connection) -> Survey:
    project, disk = StoredProject(db), Disk(state.library_mounts(db))
    libraries = project.libraries

    @cache
    def roots_of(language: str, folder: str) -> Sequence[str]:
        return libraries.roots(language, folder, project, libraries)

    @cache
    def editable_in(language: str, root: str) -> frozenset[str]:
        return frozenset(catalogue.conventions_of(language).editable_packages(root, libraries))

    def why_unread(language: str, package: str, path: str, roots: Sequence[str]) -> str | None:
        """Returns `_MISSING` or a reason of `NotFollowed`, or None if the package is installed."""
        locator = catalogue.load(language).locator
        if roots and locator.find_installed(package, path, roots, project, libraries) is not None:
            return None
        if any(package in editable_in(language, root) for root in roots):
            return "editable"
        entries = [entry for root in roots for entry in _entries_for(root, package, libraries)]
        if any(map(libraries.real_path, entries)):
            return None
        if _is_in_project(locator.locate(package, path.rpartition("/")[0], project)):
            return "project"
        return "link" if entries else _MISSING

    environments: set[tuple[str, str]] = set()
    importers: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
    reasons: dict[tuple[str, ...], str | None] = {}
    for path, language, package in imported_packages(db):
        conventions = catalogue.conventions_of(language)
        needs_installing = conventions.needs_installing(package)
        if not (conventions.library_places or (conventions.library_folders and needs_installing)):
            continue
        roots = roots_of(language, path.rpartition("/")[0])
        environments.update((conventions.family, _shown(root, disk)) for root in roots)
        if not needs_installing:
            continue
        if (key := (language, package, *roots)) not in reasons:
            reasons[key] = why_unread(language, package, path, roots)
        if reason := reasons[key]:
            importers[conventions.family, package, reason].append(path)
    found = Survey([{"family": family, "path": path} for family, path in sorted(environments)], [], [])
    for (family, package, reason), paths in sorted(importers.items(), key=lambda item: (-len(item[1]), item[0])):
        row: NotInstalled = {"family": family, "package": package, "files": len(paths), "example": paths[0]}
        if reason == _MISSING:
            found.not_installed.append(row)
        else:
            found.not_followed.append({**row, "reason": reason})
    return found


def _shown(root: str, disk: Disk) -> str:
    return root.removeprefix(f"{TREE}/") if mount_of(root) == TREE else disk.written_location(root)


def _entries_for(root: str, package: str, libraries: LibraryReader) -> list[str]:
    """The paths at which a package is there in any form, such as a compiled module or a script with no types."""
    folder, _, name = f"{root}/{package}".rpartition("/")
    return [f"{folder}/{entry}" for entry in libraries.names_in(folder) if entry.partition(".")[0] == name]


def _is_in_project(location: Location | None) -> bool:
    candidates = location.candidates if isinstance(location, Ambiguous) else ()
    return any(not isinstance(each, Elsewhere) for each in candidates)
