"""A commit as it would look in this checkout, so that only real edits set it apart from the working tree."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from callsite.workspace.conversions import compare_converted
from callsite.workspace.git import SUBMODULE_MODE, GitFailed, list_files
from callsite.workspace.revision import Revision
from callsite.workspace.source import NOT_CHECKED_OUT
from callsite.workspace.text import locate, read_bytes

NOT_FETCHED = "not fetched by this partial clone"


class Baseline(Revision):
    """A commit as a source to compare the working tree with.

    What is not checked out is unread here too. A file that git converts is read from the tree, if it is unedited.
    """

    def __init__(
        self, root: str, revision: str, include: Sequence[str], exclude: Sequence[str], is_needed: Callable[[str], bool]
    ) -> None:
        """`is_needed` tells the files without which the comparison cannot be made."""
        super().__init__(root, revision, include, exclude)
        self.absent: dict[str, str] = {}
        """The object id that git's index has for each file and submodule that is not checked out."""
        self.filtered: list[str] = []
        """The files that only their filter could compare exactly."""
        self.edited: set[str] = set()
        """The other converted files that differ, even if they are too large to read."""
        self._unedited: dict[str, str] = {}
        for repository in self._commits:
            try:
                self._look_at_checkout(repository)
            except GitFailed as error:
                raise self._unreadable(repository, str(error)) from None
        for path in self.files:
            if self._needs_blob(path) and self._is_missing(path) and not is_needed(path):
                self._unread[path] = NOT_FETCHED

    def read(self, path: str) -> bytes:
        return read_bytes(locate(self._root, path)) if path in self._unedited else super().read(path)

    def _version(self, path: str) -> str:
        return self._unedited.get(path) or super()._version(path)

    def _needs_blob(self, path: str) -> bool:
        return path not in self._unedited and super()._needs_blob(path)

    def _remedy(self, repository: str) -> str:
        commit = self._commits.get(repository, self.commit)
        return f"`git diff --stat {commit[:12]}`, or all history with {super()._remedy(repository)}"

    def _look_at_checkout(self, repository: str) -> None:
        folder = self._folder(repository)
        present = {}
        for name, staged in list_files(folder).tracked.items():
            path = repository + os.fsencode(name).decode(errors="backslashreplace")
            if staged.mode == SUBMODULE_MODE:
                if not self._is_checked_out(path):
                    self.absent[path] = staged.object_id
            elif staged.skips_worktree and not os.path.lexists(os.path.join(folder, name)):
                self.absent[path] = staged.object_id
                self._unread.setdefault(path, NOT_CHECKED_OUT)
            elif path in self.files and path not in self._unread:
                present[name] = path
        found = compare_converted(folder, {name: self.files[path].object_id for name, path in present.items()})
        self._unedited.update((present[name], stamp) for name, stamp in found.unedited.items())
        self.filtered += (present[name] for name in found.filtered)
        self.edited.update(present[name] for name in found.edited)
