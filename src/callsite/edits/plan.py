"""A change to the user's files, as rows. Making a plan writes nothing."""

from __future__ import annotations

import os
from typing import NamedTuple

from callsite.schema.refusals import Refusal
from callsite.workspace.destination import inside
from callsite.workspace.rewrites import CannotHold, NoRoundTrip, with_edits
from callsite.workspace.text import SourceText, Unreadable, decode, read_bytes


class Edit(NamedTuple):
    """A replacement within one line. The line and the column start at 1, and count as the graph's do."""

    path: str
    line: int
    column: int
    old: str
    new: str


class Change(NamedTuple):
    """One file, before and after."""

    path: str
    new_path: str
    before: bytes
    after: bytes


class Plan:
    """Edits and moves, with the content of each file as it was when the plan first looked at it."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.moves: dict[str, str] = {}
        self._edits: dict[tuple[str, int, int], Edit] = {}
        self._read: dict[str, SourceText] = {}

    @property
    def edits(self) -> list[Edit]:
        return sorted(self._edits.values())

    def source(self, path: str) -> SourceText:
        """Returns the file's text as the plan first read it. Raises `Unreadable`."""
        if path not in self._read:
            self._read[path] = decode(read_bytes(inside(self.root, path)))
        return self._read[path]

    def content(self, path: str) -> bytes:
        return self.source(path).data

    def add(self, edit: Edit) -> None:
        """Adds an edit, in place of an earlier one at the same position. Its `old` must be what the file has there."""
        self._edits[edit.path, edit.line, edit.column] = edit

    def move(self, path: str, new_path: str) -> None:
        """Plans to move a file. Edits still name the file by its old path."""
        old, new = inside(self.root, path), inside(self.root, new_path)
        if new_path in self.moves.values() or (os.path.lexists(new) and not os.path.samefile(old, new)):
            raise Refusal("name_collision", f"{path} would have to become {new_path}, which exists")
        self.moves[path] = new_path

    def changes(self) -> list[Change]:
        by_path: dict[str, list[Edit]] = {path: [] for path in self.moves}
        for edit in self.edits:
            by_path.setdefault(edit.path, []).append(edit)
        return [self._change(path, by_path[path]) for path in sorted(by_path)]

    def _change(self, path: str, edits: list[Edit]) -> Change:
        if not edits and path not in self._read:  # a file that is only moved need not be text
            with open(inside(self.root, path), "rb") as file:
                data = file.read()
            return Change(path, self.moves[path], data, data)
        try:
            source = self.source(path)
        except Unreadable as problem:
            raise Refusal("invalid_file", f"{path} cannot be edited: {problem}") from None
        lines, before = source.text.split("\n"), source.data
        for edit in edits:
            if edit.line > len(lines) or not lines[edit.line - 1].startswith(edit.old, edit.column - 1):
                raise changed(path)
        try:
            after = with_edits(source, ((edit.line, edit.column, len(edit.old), edit.new) for edit in edits))
        except CannotHold:
            verb = "seems to be" if source.is_guessed else "is"
            message = f"{path} {verb} in {source.encoding}. Save it as UTF-8, or choose a name in ASCII"
            raise Refusal("invalid_name", message) from None
        except NoRoundTrip:
            message = f"{path} would change in other places if it were saved as {source.encoding}"
            raise Refusal("invalid_file", message) from None
        return Change(path, self.moves.get(path, path), before, after)


def changed(path: str) -> Refusal:
    return Refusal("file_changed", f"{path} has changed since the edits were planned. Nothing was changed; try again")
