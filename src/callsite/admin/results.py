"""The shapes of the answers of the operations on the index."""

from __future__ import annotations

from typing import TypedDict

from callsite.features.compilers.results import Consulted


class Failed(TypedDict):
    """The `files` on which a `stage` failed: `parsing`, `resolving`, `linking`, or flow's `lowering` or `analysis`.

    `cause` is the commonest. It is that of `causeFiles` of them, such as the path in `example`.
    """

    stage: str
    files: int
    cause: str
    causeFiles: int
    example: str


class Indexed(TypedDict):
    """How many files count, and how many of them this sync read, dropped and resolved again."""

    files: int
    changed: int
    removed: int
    resolved: int
    seconds: float
    frontends: list[Consulted]
    enriched: int
    failures: list[Failed]
    """The failures in the whole index, whichever sync met them."""


class Skipped(TypedDict):
    """A file that was not read whole. It was either `skipped`, or read in part."""

    path: str
    language: str | None
    reason: str
    skipped: bool


class Environment(TypedDict):
    """A folder of installed packages that the project's imports see. Its `path` is absolute if the user named it."""

    family: str
    path: str


class NotInstalled(TypedDict):
    """A package that some `files` import, such as `example`, and that is in none of the folders which they see."""

    family: str
    package: str
    files: int
    example: str


class NotFollowed(NotInstalled):
    """An imported package that is not missing, and is not read as a library either.

    Its `reason` is `editable` for an editable install, `link` for a link that leads out of the libraries, and `project`
    if the project has a package of that name and none is installed.
    """

    reason: str


class Status(TypedDict):
    """The answer of `status`. `sites` counts the sites that are `bound`, `outside` and `open`."""

    root: str
    index: str
    indexedAt: str
    captures: list[str]
    counts: dict[str, int]
    languages: dict[str, int]
    sites: dict[str, int]
    unread: list[Skipped]
    failures: list[Failed]
    flowUnfinished: bool
    """Whether the last analysis of value flow began and has not ended, as when the system killed it."""
    environments: list[Environment]
    notInstalled: list[NotInstalled]
    notFollowed: list[NotFollowed]


class Cleaned(TypedDict):
    removed: list[str]


class Location(TypedDict):
    path: str
    exists: bool
