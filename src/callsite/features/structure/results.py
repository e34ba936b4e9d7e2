"""The shapes of the answers about structure."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described


class Cluster(TypedDict):
    """A group of files that use each other. `files` has the most central first."""

    selector: str
    name: str
    files: list[str]


class Link(TypedDict):
    """A dependency of `source` on `target`, both selectors. `symbols` sums, file by file, how many symbols it uses."""

    source: str
    target: str
    symbols: int


class Clusters(TypedDict):
    """The answer of `clusters`. The links join clusters or, if one was asked for and `inside` is true, its files."""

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
    """A function in a process. `parent` is the selector of the step that runs it, and `site` is where."""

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
