"""The shapes of the answers of `callers` and `refs`."""

from __future__ import annotations

from callsite.graph.results import Described, Listing, OpenSite, Section, Share, Site, Unread


class Uses(Listing):
    """The answer of `callers` and `refs`: every site that spells the name is in exactly one of its counts."""

    symbol: Described
    names: list[str]
    overrides: list[Described]
    overridden_by: list[Described]
    results: list[Site]
    tests_left_out: int
    undecided: list[OpenSite]
    undecided_total: int
    not_calls: int
    passed: list[Site]
    others: int
    others_by_target: list[Share]
    unread: list[Unread]
    may_be_live: list[str]
    sections: list[Section]
