"""Paths from the root, as locators work with them. The root itself is the empty string."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator


def upwards(folder: str) -> Iterator[str]:
    """Yields a folder and each one above it."""
    yield folder
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder


def join(folder: str, *parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if joined == "." else joined


def nearest_to(folder: str, paths: Iterable[str]) -> list[str]:
    """Those of the paths that share the most folders with this one."""
    shared = {path: len(posixpath.commonpath([path, folder])) for path in paths}
    most = max(shared.values(), default=0)
    return [path for path in shared if shared[path] == most]
