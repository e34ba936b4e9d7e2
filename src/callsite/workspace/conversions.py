"""Whether a file that git converts on checkout still stands for a blob, told without running any filter."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from hashlib import file_digest
from typing import NamedTuple

from callsite.workspace.git import GitFailed, run_git, split_paths
from callsite.workspace.root import git_folder, worktree_of

_PATHS_PER_COMMAND = 100
_MAX_LFS_POINTER_BYTES = 1024
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")
_INDEX_ENTRY = re.compile(
    rb"\d+ (\w+) (\d)\t([^\0]*)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n"
)
_SECOND_NS = 10**9


class Converted(NamedTuple):
    unedited: dict[str, str]
    """The files that still stand for their blobs, each with its stamp when that was found."""
    filtered: list[str]
    """The files that cannot be compared with their blobs exactly without running their filters."""
    edited: list[str]
    """The files that surely differ from their blobs."""


def compare_converted(folder: str, blobs: Mapping[str, str]) -> Converted:
    """Looks at those of these paths that have a filter, `ident` or `working-tree-encoding`, each against its blob.

    Line ends need no look, since texts are compared line by line.
    """
    filters, built_in = _conversions(folder, list(blobs))
    statuses = dict(_regular_files(folder, [*filters, *built_in]))
    same = set(_hashing_to(folder, [path for path in built_in if path in statuses], blobs))
    inexact = set()
    if filtered := {path: statuses[path] for path in filters if path in statuses}:
        staged = _staged_as_they_are(folder, filtered)
        for path in filtered:
            if staged.get(path) == blobs[path]:
                same.add(path)
            elif filters[path] != "lfs" or (is_same := _is_lfs_object(folder, path, blobs[path])) is None:
                inexact.add(path)
            elif is_same:
                same.add(path)
    unedited = {path: repr((_stamp(statuses[path]), statuses[path].st_ino)) for path in same}
    return Converted(unedited, sorted(inexact), sorted(statuses.keys() - same - inexact))


def _conversions(folder: str, paths: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The paths that a program converts, with the filter's name, and those that only git itself does."""
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    words = split_paths(run_git(folder, "check-attr", "-z", "--stdin", "--all", given=asked))
    keys = split_paths(run_git(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", fine=(0, 1)))
    drivers = {"lfs", *(key.removeprefix("filter.").rpartition(".")[0] for key in keys)}
    filters, built_in = {}, set()
    for path, attribute, value in zip(words[::3], words[1::3], words[2::3], strict=True):
        if attribute == "filter" and value in drivers:
            filters[path] = value
        elif attribute in ("ident", "working-tree-encoding") and value != "unset":
            built_in.add(path)
    return filters, sorted(built_in - filters.keys())


def _regular_files(folder: str, paths: Sequence[str]) -> Iterator[tuple[str, os.stat_result]]:
    """Finds which of the paths are regular files, with no link on the way to them."""
    top = os.path.realpath(folder)
    for path in paths:
        location = os.path.normpath(os.path.join(top, path))
        try:
            status = os.lstat(location)
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode) and os.path.realpath(location) == location:
            yield path, status


def _hashing_to(folder: str, paths: Sequence[str], blobs: Mapping[str, str]) -> Iterator[str]:
    """The paths that git would store as their blobs. None may have a filter, which git would run."""
    for start in range(0, len(paths), _PATHS_PER_COMMAND):
        batch = paths[start : start + _PATHS_PER_COMMAND]
        ids = run_git(folder, "hash-object", "--", *batch).decode().split()
        yield from (path for path, object_id in zip(batch, ids, strict=True) if object_id == blobs[path])


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    """Returns a file's times and size as git's index keeps them."""
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size % 2**32


def _staged_as_they_are(folder: str, statuses: Mapping[str, os.stat_result]) -> dict[str, str]:
    """The staged blob of each file that has not been touched since git last ran its filter."""
    try:
        index = os.path.join(git_folder(worktree_of(os.path.normpath(folder)) or folder), "index")
        written_ns = os.stat(index).st_mtime_ns
    except OSError:
        return {}
    staged = {}
    for entry in _INDEX_ENTRY.finditer(run_git(folder, "ls-files", "-z", "--stage", "--debug")):
        path = os.fsdecode(entry[3])
        changed, changed_ns, modified, modified_ns, size = map(int, entry.groups()[3:])
        recorded = (changed * _SECOND_NS + changed_ns, modified * _SECOND_NS + modified_ns, size)
        # A file as young as the index may have been edited again within that tick of the clock.
        if path in statuses and entry[2] == b"0" and recorded == _stamp(statuses[path]) and recorded[1] < written_ns:
            staged[path] = entry[1].decode()
    return staged


def _is_lfs_object(folder: str, path: str, blob: str) -> bool | None:
    """Whether the file is what the blob points at, or is the pointer itself. None if the blob is no plain pointer."""
    try:
        if int(run_git(folder, "cat-file", "-s", blob)) > _MAX_LFS_POINTER_BYTES:
            return None
        if not (pointer := _LFS_POINTER.fullmatch(run_git(folder, "cat-file", "blob", blob))):
            return None
        with open(os.path.join(folder, path), "rb") as file:
            if file.read(_MAX_LFS_POINTER_BYTES + 1) == pointer[0]:
                return True
            file.seek(0)
            return file_digest(file, "sha256").hexdigest().encode() == pointer[1]
    except (GitFailed, OSError):
        return None
