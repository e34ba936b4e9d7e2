"""The shapes of the answers of `callees`, `implementors` and `deps`."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described, Listing, OpenSite, Site


class Call(Site):
    target: Described


class Callees(Listing):
    symbol: Described
    results: list[Call]
    undecided: list[OpenSite]
    undecided_total: int


class Implementor(Described):
    """`parent` is the selector of what it extends, implements or overrides."""

    parent: str
    depth: int
    relationKind: str
    resolution: str
    confidence: str


class Implementors(Listing):
    symbol: Described
    results: list[Implementor]
    undecided: list[OpenSite]
    undecided_total: int


class Dependency(TypedDict):
    """A file, or an outside package, with the names that are used and the first site."""

    selector: str | None
    name: str
    direction: str
    outside: bool
    test: bool
    sites: int
    names: list[str]
    path: str
    line: int


class Dependencies(Listing):
    symbol: Described
    direction: str
    results: list[Dependency]
    undecided: list[OpenSite]
    undecided_total: int
