"""A commit as a source of files. Blobs are read as git stores them, so no filter or hook of the repository runs."""

from __future__ import annotations

import marshal
import os
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from callsite.schema.refusals import Refusal
from callsite.workspace.git import LINK_MODE, SUBMODULE_MODE, GitFailed, is_partial_clone, run_git
from callsite.workspace.listing import Selection
from callsite.workspace.source import SUBMODULE_LACKS_COMMIT, SUBMODULE_NOT_CHECKED_OUT, Scan, Source
from callsite.workspace.stamps import NEVER_LISTED
from callsite.workspace.text import LINK, MAX_FILE_BYTES, Unreadable, locate, too_large

BATCH_BYTES = 32 * 2**20
_MEMORY_TAG = b"revision"
_PARTIAL_CLONE = "this is a partial clone, and callsite uses no network"
_FETCH_ALL = "git fetch --refetch --no-filter"


class Entry(NamedTuple):
    """A file of a commit, or a submodule whose files cannot be listed."""

    repository: str
    """The submodule that holds it, with a last `/`. Empty for the root's own repository."""
    mode: str
    object_id: str


def commit_of(root: str, revision: str) -> str:
    try:
        return run_git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except (GitFailed, ValueError) as error:
        advice = "In CI, fetch enough history for it"
        raise Refusal("unknown_revision", f'git knows no commit "{revision}" here ({error}). {advice}') from None


class Revision(Source):
    """A commit as a source. The files of a submodule are those of the commit that is recorded for it."""

    def __init__(self, root: str, revision: str, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self.commit = commit_of(root, revision)
        self._root = root
        self._entries: dict[str, Entry] = {}
        self._commits: dict[str, str] = {}
        self._missing: set[str] = set()
        self._unread: dict[str, str] = {}
        try:
            self._add_commit("", self.commit)
        except GitFailed as error:
            raise self._unreadable("", str(error)) from None
        self._selection = Selection(include, exclude)
        self.files = {path: entry for path, entry in sorted(self._entries.items()) if self._counts(path, entry.mode)}
        """The files that count."""
        self._ahead: list[str] = []
        self._sizes: dict[str, int] = {}
        self._fetched: dict[str, bytes] = {}

    def scan(self, memory: bytes | None) -> Scan | None:
        before = marshal.loads(memory[len(_MEMORY_TAG) :]) if memory and memory.startswith(_MEMORY_TAG) else None
        versions = {path: self._version(path) for path in self.files}
        if before == versions:
            return None
        suspects = [path for path, version in versions.items() if (before or {}).get(path) != version]
        self._ahead = [path for path in suspects if self._needs_blob(path)]
        self._check_fetched(self._ahead)
        self._measure(self._ahead)
        return Scan(suspects, list(versions), _MEMORY_TAG + marshal.dumps(versions))

    def read(self, path: str) -> bytes:
        if path not in self._entries:
            raise Unreadable("not in the commit")
        if path in self._unread:
            raise Unreadable(self._unread[path])
        if path not in self._sizes:
            self._check_fetched([path])
            self._ahead = [other for other in self.files if self._needs_blob(other) and not self._is_missing(other)]
            self._measure([path, *self._ahead])
        if self._sizes[path] > MAX_FILE_BYTES:
            raise too_large(b"")
        if path not in self._fetched:
            self._fetch(path)
        return self._fetched[path]

    def has(self, path: str) -> bool:
        """Whether the commit has this file or folder, counted or not."""
        return path in self._entries or path == "." or any(name.startswith(path + "/") for name in self._entries)

    def _counts(self, path: str, mode: str) -> bool:
        if not NEVER_LISTED.isdisjoint(path.split("/")):
            return False
        return self._selection.has_submodule(path) if mode == SUBMODULE_MODE else self._selection.has_file(path)

    def _version(self, path: str) -> str:
        """Returns a version of a file that differs whenever `read` would give something else."""
        return self._unread.get(path) or self._entries[path].object_id

    def _needs_blob(self, path: str) -> bool:
        return path not in self._unread

    def _is_missing(self, path: str) -> bool:
        return self._entries[path].object_id in self._missing

    def _folder(self, repository: str) -> str:
        return locate(self._root, repository)

    def _add_commit(self, repository: str, commit: str) -> None:
        """Lists a commit's files.

        It asks for no blob, not even its size, since a partial clone would try to fetch it.
        """
        folder = self._folder(repository)
        listed = run_git(folder, "ls-tree", "-r", "-z", commit)
        missing = run_git(folder, "rev-list", "--quiet", "--objects", "--missing=print", f"{commit}^{{tree}}")
        self._missing.update(line.removeprefix("?") for line in missing.decode().split())
        self._commits[repository] = commit
        for line in listed.decode(errors="backslashreplace").split("\0")[:-1]:
            about, _, name = line.partition("\t")
            mode, _, object_id = about.split()
            path = repository + name
            self._entries[path] = Entry(repository, mode, object_id)
            if mode == LINK_MODE:
                self._unread[path] = LINK
            elif mode == SUBMODULE_MODE:
                self._add_submodule(path, object_id)

    def _add_submodule(self, path: str, commit: str) -> None:
        if not self._is_checked_out(path):
            self._unread[path] = SUBMODULE_NOT_CHECKED_OUT
            return
        try:
            self._add_commit(path + "/", commit)
        except GitFailed:
            self._unread[path] = SUBMODULE_LACKS_COMMIT
        else:
            del self._entries[path]

    def _is_checked_out(self, submodule: str) -> bool:
        """Whether a submodule is on disk.

        A link, or a `..` in a hostile commit, must not lead to another repository.
        """
        folder = self._folder(submodule)
        is_inside = os.path.realpath(folder) == os.path.join(os.path.realpath(self._root), *submodule.split("/"))
        return is_inside and os.path.lexists(os.path.join(folder, ".git"))

    def _check_fetched(self, paths: Sequence[str]) -> None:
        if missing := [path for path in paths if self._is_missing(path)]:
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            raise self._unreadable(self._entries[missing[0]].repository, f"git lacks {missing[0]}{more}")

    def _unreadable(self, repository: str, cause: str) -> Refusal:
        message = f"commit {self.commit[:12]} cannot be read: {cause}"
        with suppress(GitFailed):
            if is_partial_clone(self._folder(repository)):
                where = f" in {repository}" if repository else ""
                message += f". The cause: {_PARTIAL_CLONE}. Fetch the files{where} with {self._remedy(repository)}"
        return Refusal("unknown_revision", message)

    def _remedy(self, repository: str) -> str:
        return f"`{_FETCH_ALL}`"

    def _cat_file(self, option: str, repository: str, paths: Sequence[str]) -> bytes:
        asked = "".join(self._entries[path].object_id + "\n" for path in paths)
        try:
            return run_git(self._folder(repository), "cat-file", option, given=asked.encode())
        except GitFailed as error:
            raise self._unreadable(repository, str(error)) from None

    def _measure(self, paths: Sequence[str]) -> None:
        groups: dict[str, list[str]] = {}
        for path in paths:
            groups.setdefault(self._entries[path].repository, []).append(path)
        for repository, group in groups.items():
            sizes = self._cat_file("--batch-check=%(objectsize)", repository, group).splitlines()
            for path, size in zip(group, sizes, strict=True):
                if not size.isdigit():
                    raise self._unreadable(repository, f"git lacks {path}")
                self._sizes[path] = int(size)

    def _fetch(self, first: str) -> None:
        """Reads this blob and, with the same process, those after it: readers go in the order of paths."""
        repository = self._entries[first].repository
        paths, total = [first], 0
        for path in self._ahead[bisect_right(self._ahead, first) :]:
            if self._sizes[path] > MAX_FILE_BYTES:
                continue
            total += self._sizes[path]
            if total > BATCH_BYTES or self._entries[path].repository != repository:
                break
            paths.append(path)
        output = self._cat_file("--batch", repository, paths)
        self._fetched, at = {}, 0
        for path in paths:
            start = output.index(b"\n", at) + 1
            at = start + self._sizes[path] + 1
            self._fetched[path] = output[start : at - 1]
