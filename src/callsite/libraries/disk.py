"""Library paths on the disk, and the guard that keeps a repository from leading them anywhere else."""

from __future__ import annotations

import os
import re
import stat
from contextvars import Context
from functools import cache
from typing import NamedTuple

from callsite.facts.library_paths import BUNDLED, TREE, WORKSPACE, mount_of
from callsite.languages import catalogue
from callsite.libraries.mounts import Mounts
from callsite.workspace.text import Unreadable, locate, read_bytes

_NO_NAMES = frozenset({"", ".", ".."})
_FORBIDDEN = re.compile(r"[\0\\\ud800-\udc7f\udd00-\udfff]")
"""An escape in a manifest can spell half of a surrogate pair. Only those that stand for a byte can be in a name."""


class Entry(NamedTuple):
    """A file or a folder that may be read."""

    path: str
    """Its library path once links are followed."""
    location: str
    is_folder: bool


class Disk:
    """One view of what is installed. It remembers what it has found, so use a new one to see a change.

    In the tree, only what is inside a folder such as `node_modules` can be read, both as its path is written and once
    links are followed. So a link leads neither out of the root nor into the project's own files. An environment that
    the user names outside the root is trusted with its links, unless they lead into the project.
    """

    def __init__(self, mounts: Mounts) -> None:
        self._mounts = {name: location for name, location in mounts.items() if name != WORKSPACE} | _bundled_mounts()
        self._root = os.path.join(mounts.get(TREE, ""), "")
        self._reached: dict[str, Entry | None] = {}
        self._found: dict[str, Entry | None] = {}

    def __reduce__(self) -> tuple[type[Disk], tuple[Mounts]]:
        """Another machine has the bundled libraries in a place of its own."""
        return Disk, (self._mounts,)

    def find(self, path: str) -> Entry | None:
        if path not in self._found:
            entry = self._reach(path) if self.is_in_environment(path) else None
            self._found[path] = entry if entry and self.is_in_environment(entry.path) else None
        return self._found[path]

    def read(self, path: str) -> bytes | None:
        """Returns a file's content, or None if it is not there, is too large or may not be read."""
        entry = self.find(path)
        try:
            # An empty context has no editor's buffers, whose changes no stamp would show.
            return Context().run(read_bytes, entry.location) if entry and not entry.is_folder else None
        except Unreadable:
            return None

    def names_in(self, path: str) -> list[str]:
        entry = self.find(path)
        try:
            return sorted(os.listdir(entry.location)) if entry and entry.is_folder else []
        except OSError:
            return []

    def written_location(self, path: str) -> str:
        """Returns where a path is before any link is followed."""
        mount = mount_of(path)
        return self._mounts[mount] if path == mount else locate(self._mounts[mount], path[len(mount) + 1 :])

    def is_in_environment(self, path: str) -> bool:
        """Whether a path, as it is written, is well formed and in a place that may hold libraries."""
        before, *parts = path.split("/")
        if before or not parts or not self._mounts.get(f"/{parts[0]}"):
            return False
        if not _NO_NAMES.isdisjoint(parts) or _FORBIDDEN.search(path) or _has_drive(path):
            return False
        return f"/{parts[0]}" != TREE or not _environment_folders().isdisjoint(parts[1:])

    def _reach(self, path: str) -> Entry | None:
        if path not in self._reached:
            self._reached[path] = self._step_to(path)
        return self._reached[path]

    def _step_to(self, path: str) -> Entry | None:
        above, _, name = path.rpartition("/")
        if not above:
            return _entry(path, self._mounts[path])
        parent = self._reach(above)
        if parent is None or not parent.is_folder:
            return None
        path, location = f"{parent.path}/{name}", locate(parent.location, name)
        if not _is_link(location):
            return _entry(path, location)
        target = os.path.realpath(location)
        mount = mount_of(path)
        if (inside := _below(target, self._mounts[mount])) is not None:
            return _entry(f"{mount}/{inside}", target)
        if _below(location, self._root) is not None or _below(target, self._root) is not None:
            return None
        return _entry(path, target)


def _entry(path: str, location: str) -> Entry | None:
    try:
        mode = os.lstat(location).st_mode
    except (OSError, ValueError):
        return None
    return Entry(path, location, stat.S_ISDIR(mode)) if stat.S_ISDIR(mode) or stat.S_ISREG(mode) else None


def _is_link(location: str) -> bool:
    """On Windows a junction is a link too, which `islink` does not say."""
    return os.path.islink(location) or (os.name == "nt" and os.path.realpath(location) != location)


def _has_drive(path: str) -> bool:
    return os.name == "nt" and ":" in path


def _below(location: str, folder: str) -> str | None:
    """Returns the path from a folder to a location inside it. It is empty for the folder itself."""
    prefix = os.path.join(folder, "")
    if not os.path.join(location, "").startswith(prefix):
        return None
    return location[len(prefix) :].replace(os.sep, "/")


@cache
def _bundled_mounts() -> Mounts:
    return {BUNDLED + each.family: folder for each in catalogue.declarations() if (folder := each.bundled_library())}


@cache
def _environment_folders() -> frozenset[str]:
    return frozenset(name for conventions in catalogue.declarations() for name in conventions.library_folders)
