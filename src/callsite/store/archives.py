"""Imported snapshots as they are kept: each is the user's data, in a file of its own outside the index.

An archive is JSON Lines in gzip: a header, and then the lines of the export. The index that answers for it is derived
from it, like any other.
"""

from __future__ import annotations

import gzip
import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import NamedTuple

from callsite.schema.records import CodeIndexSnapshot
from callsite.schema.refusals import Refusal
from callsite.store.home import Home
from callsite.workspace.destination import Destination, keep_out_of_git
from callsite.workspace.git import GitFailed, run_git
from callsite.workspace.root import OWN_FOLDER, worktree_of
from callsite.workspace.settings import user_folder

FORMAT = "callsite-import"
FORMAT_VERSION = 1
_SUFFIX = ".jsonl.gz"
_MAX_HEADER_BYTES = 2**14
_COMPRESSION_LEVEL = 3


class Archive(NamedTuple):
    location: str
    name: str
    token: str
    """It differs for each import, so that an index is never taken for that of another import of the same name."""
    revision: str | None
    indexed_at: str
    files: int

    def delete(self) -> None:
        Destination(*os.path.split(self.location)).remove()


class Archives:
    """A tree's imports. They are in the tree, so that they move with it, or else among the user's own data."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._in_tree = root, f"{OWN_FOLDER}/imports"
        all_trees = os.path.join(user_folder("XDG_DATA_HOME", "LOCALAPPDATA", ".local/share"), "imports")
        self._elsewhere = os.path.split(Home.outside(all_trees, root).folder)

    def named(self, name: str) -> Archive | None:
        files = (os.path.join(*place, _file_name(name)) for place in (self._in_tree, self._elsewhere))
        found = [location for location in files if self._is_users(location)]
        return _read_header(max(found, key=os.path.getmtime)) if found else None

    def all(self, warn: Callable[[str], None]) -> Iterator[Archive]:
        """Yields every archive. One that cannot be read is named in a warning, and left as it is."""
        for folder in (os.path.join(*self._in_tree), os.path.join(*self._elsewhere)):
            if os.path.isdir(folder):
                for name in sorted(os.listdir(folder)):
                    if name.endswith(_SUFFIX) and self._is_users(location := os.path.join(folder, name)):
                        try:
                            yield _read_header(location)
                        except Refusal as refusal:
                            warn(refusal.message)

    def new(self, name: str, snapshot: CodeIndexSnapshot) -> Archive:
        """Describes the archive that an import of this name will be, without writing it."""
        location = os.path.join(*self._writable_place(), _file_name(name))
        files = snapshot.counts.get("files", 0)
        return Archive(location, name, os.urandom(8).hex(), snapshot.revision, snapshot.indexed_at, files)

    @contextmanager
    def writing(self, archive: Archive) -> Iterator[Callable[[str], object]]:
        """Gives what to call with each line of the export. The archive replaces its namesake if the block ends well."""
        base, folder = self._writable_place()
        keep_out_of_git(base, folder)
        header = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "name": archive.name,
            "token": archive.token,
            "revision": archive.revision,
            "indexedAt": archive.indexed_at,
            "files": archive.files,
        }
        with (
            Destination(base, f"{folder}/{_file_name(archive.name)}").writing() as file,
            gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file) as packed,
        ):
            packed.write(json.dumps(header).encode() + b"\n")
            yield lambda line: packed.write(line.rstrip("\n").encode() + b"\n")

    def _writable_place(self) -> tuple[str, str]:
        return self._in_tree if Home.inside(os.path.join(self._root, OWN_FOLDER)) else self._elsewhere

    def _is_users(self, location: str) -> bool:
        is_plain_file = os.path.isfile(location) and not os.path.islink(location)
        return is_plain_file and not came_with_repository(self._root, location)


def came_with_repository(root: str, location: str) -> bool:
    """Whether git tracks a file or a link on the way to it. A repository must not ship what `--at main` answers."""
    if not location.startswith(os.path.join(root, "")):
        return False
    if os.path.realpath(location) != location:
        return True
    try:
        return bool(worktree_of(root) and run_git(root, "--literal-pathspecs", "ls-files", "--", location))
    except GitFailed:
        return False


def _file_name(name: str) -> str:
    readable = "".join(char if char.isascii() and char.isalnum() else "-" for char in name[:40])
    return f"{readable}-{blake2b(os.fsencode(name), digest_size=8).hexdigest()}{_SUFFIX}"


def _read_header(location: str) -> Archive:
    try:
        with gzip.open(location) as file:
            header = json.loads(file.readline(_MAX_HEADER_BYTES))
        if header["format"] != FORMAT:
            raise ValueError("it is of another format")
        if header["version"] > FORMAT_VERSION:
            raise Refusal("newer_format", f"{location} was imported by a newer callsite. Upgrade callsite")
        name, token, indexed_at = (str(header[key]) for key in ("name", "token", "indexedAt"))
        return Archive(location, name, token, header["revision"], indexed_at, int(header["files"]))
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, RecursionError) as error:
        advice = "Import its export again, or delete it"
        raise Refusal("invalid_file", f"the imported snapshot {location} is damaged ({error}). {advice}") from None
