"""The shapes of the answers of `trace` and `path`, and of the walk that `impact` makes."""

from __future__ import annotations

from callsite.graph.results import Described, Listing, OpenSite, Section, Site


class Reached(Described):
    """An object that a walk came to from `parent`, a selector, by way of `site`."""

    parent: str
    depth: int
    site: Site


class Walk(Listing):
    """The answer of `impact` and `trace`. `deeper` counts what lies one step past the depth."""

    symbol: Described
    depth: int
    results: list[Reached]
    deeper: int
    undecided: list[OpenSite]
    undecided_total: int
    may_be_live: list[str]
    sections: list[Section]


class Paths(Listing):
    """`reverse` says that there is no chain this way, but one the other way."""

    start: Described
    end: Described
    depth: int
    results: list[list[Reached]]
    reverse: bool
    undecided: list[OpenSite]
    undecided_total: int
