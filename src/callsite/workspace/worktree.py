"""The working tree as a source of files. When nothing has changed, a scan is one `stat` for each file and folder."""

from __future__ import annotations

import marshal
import os
import sys

from callsite.workspace.source import Scan, Source
from callsite.workspace.stamps import UNSURE, Stamper, entries_of, names_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MEMORY_TAG = b"worktree"


class WorkingTree(Source):
    def __init__(self, root: str, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._root = root
        self._globs = (list(include), list(exclude))
        self._terms = repr((self._globs, sys.getfilesystemencoding()))
        self._misnamed: set[str] = set()
        self._absent: dict[str, str] = {}

    def scan(self, memory: bytes | None) -> Scan | None:
        stamper = Stamper(self._root)
        old = _Stamps.from_bytes(memory)
        new = self._restamped(old, stamper) if old.terms == self._terms else None
        self._absent = old.absent
        if new is None:
            new = self._listed(stamper)
            self._absent = new.absent
        elif new.is_settled_like(old):
            return None
        if new.files == old.files:
            paths, before = None, old.file_stamps
        else:
            stamp_of = dict(zip(old.files, old.file_stamps, strict=True))
            paths, before = self._storable(new.files), [stamp_of.get(path, UNSURE) for path in new.files]
        stamps = zip(new.files, new.file_stamps, before, strict=True)
        suspects = [path for path, stamp, was in stamps if stamp != was or stamp == UNSURE]
        if new.absent != old.absent:
            suspects = sorted({*suspects, *(path for path, _ in new.absent.items() - old.absent.items())})
        return Scan(self._storable(suspects), paths, new.to_bytes())

    def read(self, path: str) -> bytes:
        from callsite.workspace.text import Unreadable, locate, read_bytes

        if path in self._misnamed:
            raise Unreadable("its name is not UTF-8")
        try:
            return read_bytes(locate(self._root, path))
        except Unreadable:
            if path in self._absent:
                raise Unreadable(self._absent[path]) from None
            raise

    def _restamped(self, old: _Stamps, stamper: Stamper) -> _Stamps | None:
        """The same files with their stamps of now, or None if other files may count by now."""
        if UNSURE in old.rule_stamps or stamper.anywhere(old.rules) != old.rule_stamps:
            return None
        folder_stamps = stamper.inside(old.folders)
        if folder_stamps != old.folder_stamps or UNSURE in folder_stamps:
            for folder, stamp, was, names in zip(old.folders, folder_stamps, old.folder_stamps, old.names, strict=True):
                is_suspect = stamp != was or stamp == UNSURE
                if is_suspect and names != names_stamp(entries_of(os.path.join(self._root, folder))):
                    return None
        file_stamps = stamper.inside(old.files)
        return _Stamps(
            self._terms, old.files, file_stamps, old.folders, folder_stamps, old.names, old.rules, old.rule_stamps,
            old.absent,
        )  # fmt: skip

    def _listed(self, stamper: Stamper) -> _Stamps:
        from callsite.workspace.listing import list_tree

        listing = list_tree(self._root, *self._globs)
        files, folders, rules = sorted([*listing.files, *listing.absent]), list(listing.folders), sorted(listing.rules)
        folder_stamps = stamper.inside(folders)
        # A folder that changed while it was being listed may hold names that git did not see.
        names = [stamp and listing.folders[folder] for folder, stamp in zip(folders, folder_stamps, strict=True)]
        return _Stamps(
            self._terms, files, stamper.inside(files), folders, folder_stamps, names, rules, stamper.anywhere(rules),
            listing.absent,
        )  # fmt: skip

    def _storable(self, paths: list[str]) -> list[str]:
        """The paths, with any bytes that are not UTF-8 spelled as escapes."""
        spelled = [path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace") for path in paths]
        if spelled == paths:
            return paths
        self._misnamed.update(
            text for text, path in zip(spelled, paths, strict=True) if text.encode() != os.fsencode(path)
        )
        return sorted(set(spelled))


class _Stamps:
    """The files that count, the folders in which one could appear, and the `rules` files that decide which count."""

    def __init__(
        self,
        terms: str,
        files: list[str],
        file_stamps: list[int],
        folders: list[str],
        folder_stamps: list[int],
        names: list[int],
        rules: list[str],
        rule_stamps: list[int],
        absent: dict[str, str],
    ) -> None:
        self.terms = terms
        """The globs and the locale under which the lists were made. Under others the lists are not valid."""
        self.files = files
        self.file_stamps = file_stamps
        self.folders = folders
        self.folder_stamps = folder_stamps
        self.names = names
        self.rules = rules
        self.rule_stamps = rule_stamps
        self.absent = absent
        """The files that are not checked out, each with the reason."""

    def is_settled_like(self, old: _Stamps) -> bool:
        is_same = self.file_stamps == old.file_stamps and self.folder_stamps == old.folder_stamps
        return is_same and UNSURE not in self.file_stamps

    def to_bytes(self) -> bytes:
        return _MEMORY_TAG + marshal.dumps(tuple(vars(self).values()), 2)

    @classmethod
    def from_bytes(cls, memory: bytes | None) -> _Stamps:
        if memory is None or not memory.startswith(_MEMORY_TAG):
            return cls("", [], [], [], [], [], [], [], {})
        return cls(*marshal.loads(memoryview(memory)[len(_MEMORY_TAG) :]))
