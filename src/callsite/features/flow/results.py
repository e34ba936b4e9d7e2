"""The shapes of the answers about value flow."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict


class Quoted(TypedDict):
    path: str
    line: int
    column: int
    source: str


class FlowStep(Quoted):
    endColumn: int


class FlowPath(TypedDict):
    """A shortest way from a source to one site of a sink."""

    source: str
    sink: str
    steps: list[FlowStep]


class Obstacle(TypedDict):
    """A place where the value is not followed or, with no line, a file outside coverage."""

    path: str
    line: int | None
    column: int | None
    endColumn: NotRequired[int]
    source: str | None
    reason: str


class Flow(TypedDict):
    verdict: Literal["FOUND", "NO_FLOW", "UNKNOWN"]
    source: str
    sink: str
    paths: list[FlowPath]
    uncovered: list[Obstacle]
    totalPaths: int
    totalUncovered: int
    truncated: bool
    rootPrefix: str
    """What makes a path one from the top of the git worktree, where the root is a folder inside it."""


class ResourceSite(Quoted):
    enclosing: str
    test: bool


class Resource(TypedDict):
    """`reads` and `writes` count the sites, of which `readers` and `writers` list the first."""

    resource: str
    kind: str
    identity: str
    readers: list[ResourceSite]
    writers: list[ResourceSite]
    reads: int
    writes: int


class Resources(TypedDict):
    results: list[Resource]
    total: int
    truncated: bool
    uncovered: list[Obstacle]
