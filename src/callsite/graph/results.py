"""The records that many answers share. An answer's shape is also what `--json` prints.

Queries import these only for the type checker: `typing` costs start-up time.
"""

from __future__ import annotations

from typing import NotRequired, TypedDict


class Described(TypedDict):
    """An object. What lies outside the project has no path."""

    selector: str
    qualifiedName: str
    kind: str
    path: str | None
    line: int | None
    test: bool
    repository: NotRequired[str]


class Place(TypedDict):
    """Where a name is written, and the nearest named thing around it."""

    path: str
    line: int
    column: int
    name: str
    relationKind: str
    enclosing: str
    enclosingSelector: str
    source: str
    test: bool
    repository: NotRequired[str]


class Site(Place):
    """A site that is bound. `through` is the overridden member that it names, if it is not the target itself.

    A request has its `manner` (`sent`, `in_process`, `form`, `link` or `redirect`), and its method and URL.
    """

    resolution: str
    confidence: str
    through: str | None
    manner: NotRequired[str]
    request: NotRequired[str]
    boundBy: NotRequired[str]
    staticResolution: NotRequired[str]
    weight: NotRequired[int]
    workloads: NotRequired[list[str]]


class OpenSite(Place):
    """A site whose targets are not all known."""

    reason: str


class Exposed(TypedDict):
    """A way to reach a symbol with no site that names it. `reason` goes on from "it"."""

    cause: str
    reason: str
    path: str
    line: int
    column: int


class Unread(TypedDict):
    """A code file that was skipped or parsed in part. `lines` hold the name, and have no site of it."""

    path: str
    reason: str
    relevant: bool
    lines: list[int]


class Share(TypedDict):
    name: str
    count: int


class SectionRow(TypedDict):
    selector: str | None
    path: str | None
    line: int | None
    text: str


class Section(TypedDict):
    """What a feature adds to an answer."""

    name: str
    title: str
    rows: list[SectionRow]


class Listing(TypedDict):
    """`total` counts the results before the cut. `limit` is the one that was asked for, if any."""

    total: int
    truncated: bool
    limit: int | None
    skipped_low_confidence: int


class Outlined(Described):
    """`users` counts the other production files that use it."""

    signature: str
    summary: str
    depth: int
    endLine: int | None
    users: int
