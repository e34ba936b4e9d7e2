"""Paths from the root, as locators work with them. The root itself is the empty string."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator


def upwards(folder: str) -> Iterator[str]:
    """Yields a folder and each one above it."""
    yield folder
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder


def join(folder: str, *parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if joined == "." else joined
