"""The folder that holds a tree's indexes: where it is, what its files are called, and sweeping it."""

from __future__ import annotations

import os
import time
from zlib import crc32

from callsite.schema.refusals import Refusal
from callsite.store.database import remove
from callsite.store.version import extractor_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_KEPT_INDEXES = 8
"""How many indexes of branches are kept. As many again are kept of commits."""
COMMIT_MARK, IMPORT_MARK = "@", "="
"""What the file names of snapshots start with. A branch's starts with a letter, a digit or a dash."""
_SOLE_COPY_MARK = "+"
"""Version 0.1.0 kept an import as an index file alone. Such a file is the user's data, until it has been converted."""
MAX_UNUSED_SECONDS = 30 * 24 * 3600
MAX_UNUSED_SECONDS_OF_OTHER_VERSIONS = 3600
_SEAL = ".gitignore"
_CAPTURE_PREFIX = "capture-"
_MAX_LABEL_LENGTH = 40


class Home:
    """The folder of a tree's indexes. An index file is named `<label>.<edition>.db`.

    The edition is made from the extractor's version and from the stamp of a file that we made in this folder. A clone
    or an archive cannot set that stamp, so an index that a repository ships has another name, and is never opened.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._edition = ""

    @classmethod
    def inside(cls, own_folder: str) -> Home | None:
        """Returns the home inside a tree, or None if the tree cannot be written or has something else in its place."""
        folder = os.path.join(own_folder, "index")
        nearest = os.path.dirname(own_folder)
        for step in (own_folder, folder):
            if os.path.lexists(step):
                if os.path.realpath(step) != step or not os.path.isdir(step):
                    return None
                nearest = step
        return cls(folder) if os.access(nearest, os.W_OK | os.X_OK) else None

    @classmethod
    def outside(cls, base: str, root: str) -> Home:
        """Returns a tree's home within a folder that holds the homes of all trees."""
        return cls(os.path.join(os.path.abspath(base), _slug(os.path.basename(root), root)))

    def index_file(self, label: str, mark: str = "") -> str:
        return os.path.join(self.folder, f"{mark}{_slug(label, label)}.{self._sealed()}.db")

    def index_files(self, *marks: str) -> list[str]:
        """Returns this version's index files that have one of these marks, the newest first."""
        ours = [(changed, path) for path, changed in self._indexes() if path.endswith(f".{self._sealed()}.db")]
        return [path for _, path in sorted(ours, reverse=True) if _mark_of(path) in marks]

    def sole_copies(self) -> list[str]:
        """The imports that version 0.1.0 left here, the oldest first."""
        try:
            with os.scandir(self.folder) as entries:
                found = [one for one in entries if one.name.startswith(_SOLE_COPY_MARK) and one.name.endswith(".db")]
                files = [(one.stat().st_mtime, one.path) for one in found if one.is_file(follow_symlinks=False)]
        except OSError:
            return []
        return [path for _, path in sorted(files)]

    def newest_index(self) -> str | None:
        """Returns the index to copy for a new one. Imported ones are left out, as they have no facts to sync from."""
        return next(iter(self.index_files("", COMMIT_MARK)), None)

    def sweep(self, in_use: str) -> None:
        """Deletes the indexes of other versions, and those of branches and commits that were not synced for long."""
        others = sorted(((changed, path) for path, changed in self._indexes() if path != in_use), reverse=True)
        strangers, counts = 0, {_mark_of(in_use): 1}
        for changed, path in others:
            is_ours, mark = path.endswith(f".{self._sealed()}.db"), _mark_of(path)
            counts[mark] = counts.get(mark, 0) + 1
            if path.endswith(".draft") and time.time() - changed < MAX_UNUSED_SECONDS_OF_OTHER_VERSIONS:
                continue  # another process may be building it
            if is_ours:
                limit = MAX_UNUSED_SECONDS
            else:
                strangers += 1
                limit = MAX_UNUSED_SECONDS_OF_OTHER_VERSIONS if strangers == 1 else 0
            if counts[mark] > MAX_KEPT_INDEXES or time.time() - changed >= limit:
                try:
                    remove(path)
                    remove(f"{path.rpartition('.')[0]}.db.lock")
                except OSError:
                    continue  # Windows keeps a file that is open, and the next sweep will do

    def captures(self, known: Iterable[str]) -> frozenset[str]:
        """Returns the captures that are on.

        They are marked beside the indexes, so they outlast branches and rebuilds.
        """
        return frozenset(name for name in known if os.path.lexists(self._capture_mark(name)))

    def set_capture(self, name: str, is_on: bool) -> None:
        mark = self._capture_mark(name)
        if is_on:
            _create(mark, b"")
        elif os.path.lexists(mark):
            os.unlink(mark)

    def clean(self) -> list[str]:
        """Deletes all that can be built again, and gives the index files among it. An emptied folder goes too."""
        import shutil

        found = sorted(path for path, _ in self._indexes())
        names = os.listdir(self.folder)
        kept = [name for name in names if name.startswith((_CAPTURE_PREFIX, _SOLE_COPY_MARK))]
        if not kept:
            shutil.rmtree(self.folder)
            return found
        for name in set(names) - {*kept, _SEAL}:
            location = os.path.join(self.folder, name)
            if os.path.isdir(location) and not os.path.islink(location):
                shutil.rmtree(location)
            else:
                remove(location)
        return found

    def _capture_mark(self, name: str) -> str:
        return os.path.join(self.folder, _CAPTURE_PREFIX + name)

    def _sealed(self) -> str:
        if not self._edition:
            seal = os.path.join(self.folder, _SEAL)
            try:
                if not os.path.lexists(seal):
                    self._make(seal)
                status = os.lstat(seal)
            except OSError as error:
                advice = "Set CALLSITE_INDEX_DIR to a folder that can be written."
                raise Refusal("io_error", f"cannot write {self.folder}: {error.strerror}. {advice}") from None
            stamp = hash((status.st_ctime_ns, status.st_ino, crc32(os.fsencode(self.folder))))
            self._edition = f"{extractor_version()}{stamp % 2**48:012x}"
        return self._edition

    def _make(self, seal: str) -> None:
        """Makes the folder with its seal at one stroke, so that processes which race to it all see one stamp."""
        os.makedirs(os.path.dirname(self.folder), exist_ok=True)
        draft = f"{self.folder}.{os.urandom(4).hex()}"
        os.mkdir(draft)
        try:
            _create(os.path.join(draft, _SEAL), b"*\n")
            os.rename(draft, self.folder)
        except OSError:
            remove(os.path.join(draft, _SEAL))
            os.rmdir(draft)
            if not os.path.isdir(self.folder):
                raise
            _create(seal, b"*\n")

    def _indexes(self) -> list[tuple[str, float]]:
        """Each index file, or unfinished draft of one, and when it last changed."""
        try:
            with os.scandir(self.folder) as entries:
                derived = (entry for entry in entries if not entry.name.startswith(_SOLE_COPY_MARK))
                ours = (entry for entry in derived if entry.name.count(".") == 2 and not entry.is_dir())
                return [(entry.path, entry.stat().st_mtime) for entry in ours if entry.name.endswith((".db", ".draft"))]
        except OSError:
            return []


def _mark_of(location: str) -> str:
    first = os.path.basename(location)[0]
    return first if first in (COMMIT_MARK, IMPORT_MARK) else ""


def _create(location: str, content: bytes) -> None:
    """Creates a file, unless a file or a link is already there."""
    try:
        with open(location, "xb") as file:
            file.write(content)
    except FileExistsError:
        pass


def _slug(readable: str, exact: str) -> str:
    """A file name that is safe on every platform, and differs for names that differ only in case."""
    safe = "".join(char if char.isascii() and char.isalnum() else "-" for char in readable[:_MAX_LABEL_LENGTH])
    return f"{safe}-{crc32(os.fsencode(exact)):08x}"
