"""What the resolver reads, and what it gives back: its whole seam with a sync."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from callsite.facts.files import Interface
from callsite.facts.locating import LibraryReader, Reader
from callsite.facts.rows import OpenRow, OutsideRow, RelationRow, ResolvedSymbolRow

Summary = tuple[str, str]
"""A key and a value, both opaque: something that a file tells the whole program, such as an argument that it passes."""


class Libraries(LibraryReader, Protocol):
    """What is installed for a project."""

    def roots(self, language: str, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
        """The folders of packages that the files of a folder see, nearest first, as the two readers show them."""

    def interface(self, path: str) -> Interface | None:
        """None if the file is not there, or cannot be lowered."""


class Project(Reader, Protocol):
    """The facts of all files as they are after a sync's lowering. The resolver asks each question once."""

    @property
    def libraries(self) -> Libraries: ...

    def interface(self, path: str) -> Interface | None:
        """None if the file is gone, was skipped, or is not code that we read."""

    def summarised(self, key: str) -> Sequence[str]:
        """The distinct values of all files' `Resolved.summaries` of this key, sorted. Only the late pass asks."""


class Resolved:
    """One pass over one file."""

    def __init__(self) -> None:
        self.relations: list[RelationRow] = []
        self.open_sites: list[OpenRow] = []
        self.symbols: list[ResolvedSymbolRow] = []
        self.outside: list[OutsideRow] = []
        """The outside names that `relations` point at."""
        self.lookups = b""
        """Everything that the result depends on beyond the file, as `resolve.lookups` packs it."""
        self.summaries: list[Summary] = []
        self.deferred = b""
        """What is left for the late pass, opaque. Empty if there is nothing."""
