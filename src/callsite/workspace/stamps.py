"""Stamps: one integer for all that the file system says of a path, which differs when the path has changed."""

from __future__ import annotations

import os
import time
from zlib import crc32

from callsite.workspace.root import OWN_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

UNSURE = 0
"""The path changed so lately that it could change again within one tick of the clock, and keep its stamp."""
MISSING = 1
NEVER_LISTED = frozenset({".git", OWN_FOLDER})

_SECOND_NS = 10**9
_CLOCK_SLACK_NS = 20 * 10**6
_COARSE_CLOCK_SLACK_NS = 2 * _SECOND_NS


class Stamper:
    """Stamps paths under a root, trusting only what had settled when it was made."""

    def __init__(self, root: str) -> None:
        self._prefix = os.path.join(root, "")
        self._began_ns = time.time_ns()

    def inside(self, paths: Iterable[str]) -> list[int]:
        prefix = self._prefix
        return self._stamps([prefix + path for path in paths], follow_links=False)

    def anywhere(self, locations: Iterable[str]) -> list[int]:
        return self._stamps(locations, follow_links=True)

    def _stamps(self, locations: Iterable[str], follow_links: bool) -> list[int]:
        look = os.stat if follow_links else os.lstat
        surely_settled = self._began_ns - _COARSE_CLOCK_SLACK_NS
        has_change_time = os.name != "nt"  # on Windows, `st_ctime` is when the file was made
        stamps = []
        for location in locations:
            try:
                status = look(location)
            except (OSError, ValueError):
                stamps.append(MISSING)
                continue
            changed = status.st_ctime_ns if has_change_time else status.st_mtime_ns
            if changed > surely_settled and self._is_young(changed):
                stamps.append(UNSURE)
            else:
                stamps.append(hash((status.st_size, status.st_mtime_ns, changed, status.st_ino)))
        return stamps

    def _is_young(self, changed_ns: int) -> bool:
        keeps_whole_seconds = changed_ns % _SECOND_NS == 0
        return keeps_whole_seconds or changed_ns > self._began_ns - _CLOCK_SLACK_NS


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    """A folder's entries by name. One that cannot be listed has none."""
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if entry.name != OWN_FOLDER), key=lambda entry: entry.name)
    except OSError:
        return []


def names_stamp(entries: Iterable[os.DirEntry[str]]) -> int:
    """Hashes a folder's names. An editor that saves by renaming changes the folder's own stamp, but not this."""
    marked = (f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name for entry in entries)
    names = os.fsencode("\0".join(marked))
    return (len(names) + 1) << 32 | crc32(names)
