"""A commit as a source of files. Blobs are read as git stores them, so no filter or hook of the repository runs."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Sequence

from callsite.schema.refusals import Refusal
from callsite.workspace.git import GitFailed, run_git
from callsite.workspace.globs import Globs
from callsite.workspace.source import Scan, Source
from callsite.workspace.stamps import NEVER_LISTED
from callsite.workspace.text import LINK, MAX_FILE_BYTES, Unreadable, too_large

BATCH_BYTES = 32 * 2**20
_MEMORY_TAG = b"revision"
_LINK_MODE = b"120000"


def commit_of(root: str, revision: str) -> str:
    try:
        return run_git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    except (GitFailed, ValueError) as error:
        advice = "In CI, fetch enough history for it"
        raise Refusal("unknown_revision", f'git knows no commit "{revision}" here ({error}). {advice}') from None


class Revision(Source):
    def __init__(self, root: str, revision: str, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self.commit = commit_of(root, revision)
        self._root = root
        self._entries = {path: (mode, blob, size) for path, mode, blob, size in self._listed()}
        included, excluded = Globs(include or ["*"]), Globs(exclude)
        self.blobs = {
            path: blob
            for path, (_, blob, _) in sorted(self._entries.items())
            if included.covers(path) and not excluded.covers(path) and not set(NEVER_LISTED) & set(path.split("/"))
        }
        """The files that count."""
        self._fetched: dict[str, bytes] = {}

    def scan(self, memory: bytes | None) -> Scan | None:
        before = marshal.loads(memory[len(_MEMORY_TAG) :]) if memory and memory.startswith(_MEMORY_TAG) else None
        if before == self.blobs:
            return None
        suspects = [path for path, blob in self.blobs.items() if (before or {}).get(path) != blob]
        return Scan(suspects, list(self.blobs), _MEMORY_TAG + marshal.dumps(self.blobs))

    def read(self, path: str) -> bytes:
        if path not in self._entries:
            raise Unreadable("not in the commit")
        mode, _, size = self._entries[path]
        if mode == _LINK_MODE:
            raise Unreadable(LINK)
        if size > MAX_FILE_BYTES:
            raise too_large(b"")
        if path not in self._fetched:
            self._fetch(path)
        return self._fetched[path]

    def has(self, path: str) -> bool:
        """Whether the commit has this file or folder, counted or not."""
        return path in self._entries or path == "." or any(name.startswith(path + "/") for name in self._entries)

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        try:
            return run_git(self._root, *arguments, given=given)
        except GitFailed as error:
            raise Refusal("unknown_revision", f"git cannot read commit {self.commit}: {error}") from None

    def _listed(self) -> Iterator[tuple[str, bytes, bytes, int]]:
        for entry in self._git("ls-tree", "-r", "-l", "-z", self.commit).split(b"\0")[:-1]:
            about, _, path = entry.partition(b"\t")
            mode, kind, blob, size = about.split()
            if kind == b"blob" and size.isdigit():
                yield path.decode(errors="backslashreplace"), mode, blob, int(size)

    def _fetch(self, first: str) -> None:
        """Reads this blob and, with the same process, those after it: readers go in the order of paths."""
        paths, total = [first], 0
        for path in (path for path in self.blobs if path > first and self._entries[path][2] <= MAX_FILE_BYTES):
            if (total := total + self._entries[path][2]) > BATCH_BYTES:
                break
            paths.append(path)
        output = self._git("cat-file", "--batch", given=b"".join(self._entries[path][1] + b"\n" for path in paths))
        self._fetched, at = {}, 0
        for path in paths:
            start = output.index(b"\n", at) + 1
            at = start + self._entries[path][2] + 1
            self._fetched[path] = output[start : at - 1]
