"""The shapes of the answers of `callers` and `refs`."""

from __future__ import annotations

from typing import NotRequired, TypedDict

from callsite.graph.results import Described, Exposed, Listing, OpenSite, Section, Share, Site, Unread


class Mention(TypedDict):
    """An occurrence of the name that is no site. `kind` says what text it is in, such as `template` or `document`."""

    path: str
    line: int
    column: int
    name: str
    kind: str
    source: str
    test: bool
    repository: NotRequired[str]


class Requested(TypedDict):
    """The requests of the routes that a symbol handles. `links` counts the links and redirects to them."""

    routes: list[Described]
    results: list[Site]
    total: int
    undecided_total: int
    links: int


class Uses(Listing):
    """The answer of `callers` and `refs`: every use of the name, in code or text, is in exactly one of its counts.

    For a route, what is counted is every request of the project, and each other string that spells its path.
    """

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
    text: list[Mention]
    text_total: int
    unread: list[Unread]
    may_be_live: list[str]
    exposures: list[Exposed]
    requested: Requested | None
    sections: list[Section]
