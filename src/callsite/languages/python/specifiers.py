"""What the lowering tells the locator about the folders that a file puts on `sys.path`."""

from __future__ import annotations

from typing import NamedTuple

from callsite.facts.files import shared_key

UNKNOWN_FOLDER = "*"
"""Stands for a folder that is computed in a way which the lowering cannot follow."""

PREPENDED, APPENDED = "<prepended to sys.path>", "<appended to sys.path>"
"""The namespaces in which a file publishes the folders that it adds, since they stay there for all later imports."""
WRAPPERS = "<imports its namesake>"
"""The namespace in which a module such as `tasks/celery.py` says that it imports a library of its own name."""


def folder_key(namespace: str, folder: str) -> str:
    return shared_key(namespace, f"/{folder}")


class Addition(NamedTuple):
    """A folder that is on the path from the offset `start` to `end`, where its function or its file ends."""

    folder: str
    is_prepended: bool
    start: int
    end: int


class Specifier(NamedTuple):
    """A dotted name, and the folders that its file has added by the time of the import, in the order of search."""

    dotted: str
    prepended: tuple[str, ...] = ()
    appended: tuple[str, ...] = ()

    def to_text(self) -> str:
        marks = [*(f"?<{folder}" for folder in self.prepended), *(f"?>{folder}" for folder in self.appended)]
        return self.dotted + "".join(marks)

    @classmethod
    def from_text(cls, text: str) -> Specifier:
        dotted, *marks = text.split("?")
        prepended = tuple(mark[1:] for mark in marks if mark.startswith("<"))
        return cls(dotted, prepended, tuple(mark[1:] for mark in marks if mark.startswith(">")))
