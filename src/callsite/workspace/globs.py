"""Globs in the syntax of `.gitignore`.

They come from the repository, so they are matched one segment at a time with `fnmatch`, which does not backtrack. One
regular expression for a whole glob can take hours on a dozen stars.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from typing import NamedTuple

_ANY_DEPTH = None
_Segment = Callable[[str], object] | None


class _Glob(NamedTuple):
    segments: list[_Segment]
    is_anchored: bool
    is_for_folders: bool
    is_negated: bool

    def matches(self, names: list[str]) -> bool:
        if not self.is_anchored:
            (segment,) = self.segments
            return segment is _ANY_DEPTH or bool(segment(names[-1]))
        depths = {0}
        for segment in self.segments:
            if segment is _ANY_DEPTH:
                depths = set(range(min(depths), len(names) + 1))
            elif not (depths := {depth + 1 for depth in depths if depth < len(names) and segment(names[depth])}):
                return False
        return len(names) in depths


class Globs:
    """A list of globs. Paths are relative to the folder of the globs, and a folder's path ends in `/`."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._globs = [glob for line in lines if (glob := _parsed(line))][::-1]
        self._folders: dict[str, bool] = {"": False}

    def verdict(self, path: str) -> bool | None:
        """What the last glob that matches this very path says, or None if none does."""
        is_folder, names = path.endswith("/"), path.rstrip("/").split("/")
        for glob in self._globs:
            if (is_folder or not glob.is_for_folders) and glob.matches(names):
                return not glob.is_negated
        return None

    def covers(self, path: str) -> bool:
        """The verdict on the path, or else on the nearest folder above it that has one."""
        verdict = self.verdict(path)
        return self._covers_folder(path[: path.rfind("/") + 1]) if verdict is None else verdict

    def _covers_folder(self, folder: str) -> bool:
        if folder not in self._folders:
            above = (self.verdict(folder[: end + 1]) for end in range(len(folder) - 1, 0, -1) if folder[end] == "/")
            self._folders[folder] = next((verdict for verdict in above if verdict is not None), False)
        return self._folders[folder]


def _parsed(line: str) -> _Glob | None:
    trimmed = line.rstrip(" ")
    text = trimmed + " " if trimmed.endswith("\\") and trimmed != line else trimmed
    body = text.removeprefix("!").rstrip("/")
    if not body or text.startswith("#"):
        return None
    names = body.removeprefix("./").removeprefix("/").split("/")
    if len(names) > 1 and names[-1] == "**":
        names[-1:] = ["*", "**"]  # all that is inside the folder, and not the folder
    return _Glob([_segment(name) for name in names], "/" in body, text.endswith("/"), text.startswith("!"))


def _segment(name: str) -> _Segment:
    if name == "**":
        return _ANY_DEPTH
    unescaped = re.sub(r"\\(.)|\[\^", _respelled, name)
    return re.compile(translate(unescaped)).match


def _respelled(found: re.Match[str]) -> str:
    """Rewrites an escape or a negation for `fnmatch`, which has no backslash, and negates a set only with `!`."""
    char = found[1]
    return "[!" if char is None else f"[{char}]" if char in "*?[" else char
