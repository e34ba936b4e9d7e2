"""The one guard on writes to the user's files, and writing so that a reader, or a crash, finds the old or the new.

A repository can commit a link, or name a folder in its settings. Neither may lead a write out of the root or into git's
own files. So a file is changed only through a `Destination`, and making one is the check.
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from callsite.schema.refusals import Refusal
from callsite.workspace.root import OWN_FOLDER, common_git_folder, git_folder, worktree_of

PARTIAL_SUFFIX = ".callsite-partial"
_MAX_PARTIAL_STEM_CHARS = 56
"""At four bytes a character, and with the suffix, this still fits the 255 bytes that a file's name may have."""
_CONTROL_FOLDERS = frozenset({".git", ".hg", ".svn", ".jj"})


def inside(root: str, path: str) -> str:
    """Where a path from the root is. Refuses one that leaves the root, or that passes through a link."""
    root = os.path.realpath(root)
    location = os.path.normpath(os.path.join(root, path))
    if os.path.realpath(location) != location or not _is_under(location, root):
        raise Refusal("invalid_file", f"{path} is behind a symbolic link or outside the root, so it is left alone")
    return location


class Destination:
    """An ordinary file under a root, or the place for one, with no link on the way. It is none of git's own."""

    def __init__(self, root: str, path: str) -> None:
        self.location = inside(root, path)
        if _belongs_to_version_control(os.path.realpath(root), self.location):
            raise Refusal("invalid_file", f"{path} is one of version control's own files, so it is left alone")
        if os.path.lexists(self.location) and not os.path.isfile(self.location):
            raise Refusal("invalid_file", f"{path} is not an ordinary file, so it is left alone")

    @classmethod
    def through_links(cls, root: str, path: str) -> Destination:
        """The file that a path leads to, where links stay among the repository's ordinary files."""
        root = os.path.realpath(root)
        written = os.path.normpath(os.path.join(root, path))
        target = os.path.realpath(written)
        is_ordinary = not _belongs_to_version_control(root, target) and not _is_under(target, f"{root}/{OWN_FOLDER}")
        if target != written and not (_is_under(target, root) and is_ordinary):
            problem = f"{path} leads by a symbolic link to {target}, which is no ordinary file of the repository"
            raise Refusal("invalid_file", f"{problem}. Nothing was changed")
        return cls(root, os.path.relpath(target, root))

    @classmethod
    def named_by_user(cls, root: str, typed: str) -> Destination:
        """A path from the current folder. It may name any place, but no link may lead it out of the repository."""
        top = worktree_of(root) or root
        reached = os.getcwd()
        if os.path.isabs(typed):
            reached = os.path.splitdrive(typed)[0] + os.sep
        for name in os.path.splitdrive(typed)[1].replace(os.sep, "/").split("/"):
            step = os.path.join(reached, name)
            reached = os.path.realpath(step)
            if _is_under(step, top) and os.path.islink(step) and not _is_under(reached, top):
                problem = f"{os.path.relpath(step, top)} is a symbolic link out of the repository, to {reached}"
                raise Refusal("invalid_file", f"{problem}. To write there, give that path")
        base = top if _is_under(reached, top) else os.path.dirname(reached)
        return cls(base, os.path.relpath(reached, base))

    def content(self) -> bytes | None:
        """What the file holds on disk, or None if it is not there."""
        if not os.path.lexists(self.location):
            return None
        with open(self.location, "rb") as file:
            return file.read()

    def save(self, data: bytes) -> None:
        with self.writing() as file:
            file.write(data)

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        """Replaces or creates the file when the block ends well. It keeps its mode and, if allowed, its owner."""
        os.makedirs(os.path.dirname(self.location), exist_ok=True)
        self.remove_partial()
        try:
            with open(self._partial, "xb") as file:
                if os.path.exists(self.location):
                    _take_attributes(self._partial, os.stat(self.location))
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(self._partial, self.location)
        finally:
            self.remove_partial()

    def move_to(self, other: Destination) -> None:
        os.makedirs(os.path.dirname(other.location), exist_ok=True)
        os.rename(self.location, other.location)

    def remove(self) -> None:
        _unlink(self.location)

    def remove_partial(self) -> None:
        """Deletes what a write that was killed has left beside the file."""
        _unlink(self._partial)

    @property
    def _partial(self) -> str:
        folder, name = os.path.split(self.location)
        return os.path.join(folder, name[:_MAX_PARTIAL_STEM_CHARS] + PARTIAL_SUFFIX)


def keep_out_of_git(root: str, folder: str) -> None:
    """Makes a folder of ours, and tells git to ignore all that is in it. Processes may race to do so."""
    rules = Destination(root, f"{folder}/.gitignore").location
    os.makedirs(os.path.dirname(rules), exist_ok=True)
    try:
        with open(rules, "xb") as file:
            file.write(b"*\n")
    except FileExistsError:
        pass


def _is_under(location: str, folder: str) -> bool:
    return os.path.join(location, "").startswith(os.path.join(os.path.normpath(folder), ""))


def _belongs_to_version_control(root: str, location: str) -> bool:
    # macOS and Windows ignore a name's case, and Windows its last dots and spaces too.
    names = {name.casefold().rstrip(". ") for name in os.path.relpath(location, root).split(os.sep)}
    if names & _CONTROL_FOLDERS:
        return True
    worktree = worktree_of(root)
    folders = [os.path.realpath(find(worktree)) for find in (git_folder, common_git_folder)] if worktree else []
    # The worktrees of a bare repository may lie inside git's folder.
    return any(_is_under(location, folder) and not _is_under(root, folder) for folder in folders)


def _unlink(location: str) -> None:
    try:
        os.unlink(location)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENAMETOOLONG):
            raise


def _take_attributes(location: str, like: os.stat_result) -> None:
    try:
        if hasattr(os, "chown"):
            os.chown(location, like.st_uid, like.st_gid)
    except PermissionError:
        pass
    os.chmod(location, stat.S_IMODE(like.st_mode))
