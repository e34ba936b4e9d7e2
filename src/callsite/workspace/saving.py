"""Writing a file under the root so that a reader, or a crash, finds the old content or the new."""

from __future__ import annotations

import os
import stat

from callsite.schema.refusals import Refusal

PARTIAL_SUFFIX = ".callsite-partial"


def inside(root: str, path: str) -> str:
    """Where a path from the root is. Refuses one that leaves the root, or that passes through a link."""
    location = os.path.normpath(os.path.join(os.path.realpath(root), path))
    if os.path.realpath(location) != location or not location.startswith(os.path.join(os.path.realpath(root), "")):
        raise Refusal("invalid_file", f"{path} is behind a symbolic link or outside the root, so it is left alone")
    return location


def save(location: str, data: bytes, like: os.stat_result | None = None) -> None:
    """Replaces or creates a file. It gets the mode and, where that is allowed, the owner in `like`."""
    os.makedirs(os.path.dirname(location), exist_ok=True)
    partial = location + PARTIAL_SUFFIX
    remove(partial)
    try:
        with open(partial, "xb") as file:
            if like is not None:
                _take_attributes(partial, like)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, location)
    finally:
        remove(partial)


def remove(location: str) -> None:
    try:
        os.unlink(location)
    except FileNotFoundError:
        pass


def _take_attributes(location: str, like: os.stat_result) -> None:
    try:
        if hasattr(os, "chown"):
            os.chown(location, like.st_uid, like.st_gid)
    except PermissionError:
        pass
    os.chmod(location, stat.S_IMODE(like.st_mode))
