"""The edits that were handed out for files which the editor does not show us.

An editor applies such an edit to a buffer of its own. Until that is saved, the file on disk has the old text, and a
second rename that is planned from it would miss the buffer's names or cut its text at the wrong places.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from callsite.refactor.planner import Rename
from callsite.schema.refusals import Refusal
from callsite.workspace.text import locate

Stamp = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class UnseenEdit:
    """One rename's edit of one file that was not open."""

    paths: tuple[str, ...]
    """Its path, and the new one if the rename moves it."""
    stamp: Stamp | None
    text: str
    """All that the buffer may hold: the file's text, and what the edit puts in."""
    witnesses: tuple[str, ...]
    """The open files that the same rename edits."""
    updates: Mapping[str, int]
    """`Request.updates`, when it was handed out."""


class MayBeUnsaved(Refusal):
    def __init__(self, edits: list[UnseenEdit]) -> None:
        message = (
            "an earlier rename edited files that are not attached to this server, and they have not been saved since. "
            "Save them and rename again. If you discarded that edit, save them as they are, or restart the server:"
        )
        super().__init__("file_changed", message, [{"path": path} for path in sorted({e.paths[0] for e in edits})])
        self.edits = edits


class UnseenEdits:
    def __init__(self, root: str) -> None:
        self._root = root
        self._edits: list[UnseenEdit] = []

    def check(self, rename: Rename, updates: Mapping[str, int]) -> None:
        """Refuses a rename that edits a file whose text is in doubt, or whose old or new name that file may hold."""
        self._edits = [edit for edit in self._edits if self._may_be_unsaved(edit, updates)]
        planned = rename.plan.edits
        paths = {edit.path for edit in planned} | rename.plan.moves.keys()
        names = {rename.new_name, *(node.name for node in rename.renamed), *(edit.old for edit in planned if edit.old)}
        named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
        if doubts := [edit for edit in self._edits if paths.intersection(edit.paths) or named.search(edit.text)]:
            raise MayBeUnsaved(doubts)

    def record(self, rename: Rename, open_paths: Collection[str], updates: Mapping[str, int]) -> None:
        plan = rename.plan
        inserted: dict[str, set[str]] = {}
        for edit in plan.edits:
            inserted.setdefault(edit.path, {rename.new_name}).add(edit.new)
        witnesses = tuple(path for path in inserted if path in open_paths)
        for path, texts in inserted.items():
            if path not in open_paths:
                paths = (path, plan.moves[path]) if path in plan.moves else (path,)
                text = "\n".join([plan.source(path).text, *texts])
                self._edits.append(UnseenEdit(paths, self._stamp(path), text, witnesses, updates))

    def forget(self, edits: Collection[UnseenEdit]) -> None:
        self._edits = [edit for edit in self._edits if edit not in edits]

    def _may_be_unsaved(self, edit: UnseenEdit, updates: Mapping[str, int]) -> bool:
        def was_sent_since(path: str) -> bool:
            return updates.get(path) != edit.updates.get(path)

        if any(map(was_sent_since, edit.paths)):
            return False
        # A rename that changed none of the open files was never applied. That it was undone in them proves nothing,
        # since most editors undo one buffer at a time.
        if edit.witnesses and not any(map(was_sent_since, edit.witnesses)):
            return False
        return any(self._stamp(path) == edit.stamp for path in edit.paths)

    def _stamp(self, path: str) -> Stamp | None:
        """Returns a stamp of the file that changes with any save, even of the same text."""
        try:
            status = os.stat(locate(self._root, path))
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
