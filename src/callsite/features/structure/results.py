"""The shapes of the answers about structure."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described


class Cluster(TypedDict):
    """`files` are the most central first."""

    selector: str
    name: str
    files: list[str]


class Link(TypedDict):
    """From the user to the used, by selector. `symbols` adds up, file by file, how many it uses."""

    source: str
    target: str
    symbols: int


class Clusters(TypedDict):
    """The links are between the clusters or, where one was asked for and `inside` is true, between its files."""

    results: list[Cluster]
    links: list[Link]
    inside: bool
    total: int
    truncated: bool
    limit: int | None


class StepSite(TypedDict):
    path: str | None
    line: int | None
    column: int | None
    resolution: str
    confidence: str


class ProcessStep(Described):
    """What `parent`, a selector, runs by way of `site`."""

    parent: str
    depth: int
    site: StepSite


class Process(TypedDict):
    selector: str
    name: str
    summary: str
    entry: Described
    steps: list[ProcessStep]


class Processes(TypedDict):
    results: list[Process]
    total: int
    truncated: bool
