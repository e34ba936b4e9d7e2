"""Which folders of libraries the project's imports see, and which imported packages are in none of them."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from callsite.admin.results import Environment, NotInstalled
from callsite.facts.library_paths import TREE, mount_of
from callsite.facts.locating import LibraryReader
from callsite.index.project import StoredProject
from callsite.languages import catalogue
from callsite.libraries.disk import Disk
from callsite.store import state
from callsite.store.status import imported_packages


def survey(db: sqlite3.Connection) -> tuple[list[Environment], list[NotInstalled]]:
    project, disk = StoredProject(db), Disk(state.library_mounts(db))
    libraries = project.libraries

    @cache
    def roots_of(language: str, folder: str) -> Sequence[str]:
        return libraries.roots(language, folder, project, libraries)

    environments: set[tuple[str, str]] = set()
    importers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    is_installed: dict[tuple[str, ...], bool] = {}
    for path, language, package in imported_packages(db):
        conventions = catalogue.conventions_of(language)
        if not (conventions.library_folders and conventions.needs_installing(package)):
            continue
        roots = roots_of(language, path.rpartition("/")[0])
        environments.update((conventions.family, _shown(root, disk)) for root in roots)
        if (key := (language, package, *roots)) not in is_installed:
            found = catalogue.load(language).locator.in_libraries(package, path, roots, libraries) if roots else None
            is_installed[key] = found is not None or any(_holds(root, package, libraries) for root in roots)
        if not is_installed[key]:
            importers[conventions.family, package].append(path)
    most_imported_first = sorted(importers.items(), key=lambda item: (-len(item[1]), item[0]))
    return (
        [{"family": family, "path": path} for family, path in sorted(environments)],
        [
            {"family": family, "package": package, "files": len(paths), "example": paths[0]}
            for (family, package), paths in most_imported_first
        ],
    )


def _shown(root: str, disk: Disk) -> str:
    return root.removeprefix(f"{TREE}/") if mount_of(root) == TREE else disk.written_location(root)


def _holds(root: str, package: str, libraries: LibraryReader) -> bool:
    """Whether a package is there in any form, such as a compiled module or a script with no types."""
    folder, _, name = f"{root}/{package}".rpartition("/")
    return any(entry.partition(".")[0] == name for entry in libraries.names_in(folder))
