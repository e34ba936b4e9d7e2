"""The shapes of the answers of `show` and `overview`."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described, OpenSite, Outlined, Section, Share, Site
from callsite.queries.uses.results import Requested


class SourceLine(TypedDict):
    """`folded` counts the lines after this one that are left out."""

    line: int
    text: str
    folded: int


class Context(TypedDict):
    """What is needed to change a symbol. `cut` counts what the budget left out."""

    callers: list[Site]
    callees: list[Outlined]
    types: list[Outlined]
    tests: list[Site]
    cut: int


class Shown(Described):
    """`methods` are those that are written outside their type, as in Go. `definedAs` is the name that an installed
    library gives to an outside name where it defines it."""

    startLine: int | None
    endLine: int | None
    signature: str | None
    docstring: str | None
    definedAs: str | None
    source: list[SourceLine]
    bases: list[Described]
    derived: list[Described]
    methods: list[Described]
    uses: list[Site]
    uses_total: int
    undecided: list[OpenSite]
    undecided_total: int
    text_total: int
    may_be_live: list[str]
    requested: Requested | None
    context: Context | None
    sections: list[Section]


class Unselected(TypedDict):
    """A selector that was refused while others were answered."""

    selector: str
    code: str
    message: str
    candidates: list[dict[str, object]]


class Showing(TypedDict):
    results: list[Shown]
    refused: list[Unselected]


class Folder(TypedDict):
    path: str
    files: int
    lines: int
    test: bool


class Module(TypedDict):
    path: str
    summary: str
    lines: int
    users: int
    symbols: list[Outlined]


class Overview(TypedDict):
    """A file's outline, or a folder's map. `cut` counts the modules, or the file's symbols, that were left out.

    `route_groups` counts the routes by prefix, where they are too many to list.
    """

    symbol: Described
    files: int
    lines: int
    languages: list[Share]
    folders: list[Folder]
    entry_points: list[Described]
    entry_points_total: int
    entry_point_kinds: list[Share]
    route_groups: list[Share]
    data_models: list[Described]
    data_models_total: int
    modules: list[Module]
    cut: int
    truncated: bool
    sections: list[Section]
