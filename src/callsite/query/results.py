"""The shape of each query's answer, which is also what `--json` prints.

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
    """A site that is bound. `through` is the overridden member that it names, if it is not the target itself."""

    resolution: str
    confidence: str
    through: str | None
    boundBy: NotRequired[str]
    staticResolution: NotRequired[str]
    weight: NotRequired[int]
    workloads: NotRequired[list[str]]


class OpenSite(Place):
    """A site whose targets are not all known."""

    reason: str


class Unread(TypedDict):
    """A code file that was skipped or parsed in part. `lines` hold the name, and are in no other part of the answer."""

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


class Changed(Described):
    """A symbol, or a file for its top level. `change` is `added`, `removed`, `signature`, `body` or `imports`.

    What was removed has its former line. The signatures are given where they differ.
    """

    change: str
    oldSignature: str | None
    signature: str | None


class Difference(TypedDict):
    """`broken` are the sites that no longer fit. `other_files` changed too, but are not code that the index reads.

    `filtered` are under a git filter, which is never run, so they may differ more or less than `changes` says.
    """

    revision: str
    commit: str
    changes: list[Changed]
    broken: list[OpenSite]
    other_files: list[str]
    filtered: list[str]


class ChosenFile(TypedDict):
    """`names` are the tests and classes of tests to run in it, unless that is all of them."""

    path: str
    names: list[str] | None


class TestCommand(TypedDict):
    """`arguments` are to be run in `folder`. `line` does both in a shell."""

    folder: str
    arguments: list[str]
    line: str


class TestSelection(TypedDict):
    """`left_out` counts the tests that would reach the change only through a class that they cannot construct."""

    selected: int
    total: int
    left_out: int
    files: list[ChosenFile]
    files_total: int
    commands: list[TestCommand]


class Impact(Walk):
    """For a diff, `symbol` is the folder or file that was compared, and a first step's `parent` is a change."""

    diff: Difference | None
    tests: TestSelection | None
    unread: list[Unread]
    """The code that is not checked out."""


class Paths(Listing):
    """`reverse` says that there is no chain this way, but one the other way."""

    start: Described
    end: Described
    depth: int
    results: list[list[Reached]]
    reverse: bool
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


class Hit(Described):
    """`matched` is which text held the words, and `line` where."""

    matched: str
    language: str | None
    source: str
    score: float


class Hits(TypedDict):
    """`partial` says that nothing held every word, so these hold some of them."""

    text: str
    results: list[Hit]
    total: int
    truncated: bool
    partial: bool


class SourceLine(TypedDict):
    """`folded` counts the lines after this one that are left out."""

    line: int
    text: str
    folded: int


class Outlined(Described):
    """`users` counts the other production files that use it."""

    signature: str
    summary: str
    depth: int
    endLine: int | None
    users: int


class Context(TypedDict):
    """What is needed to change a symbol. `cut` counts what the budget left out."""

    callers: list[Site]
    callees: list[Outlined]
    types: list[Outlined]
    tests: list[Site]
    cut: int


class Shown(Described):
    """`methods` are those that are written outside their type, as in Go."""

    startLine: int | None
    endLine: int | None
    signature: str | None
    docstring: str | None
    source: list[SourceLine]
    bases: list[Described]
    derived: list[Described]
    methods: list[Described]
    uses: list[Site]
    uses_total: int
    undecided: list[OpenSite]
    undecided_total: int
    may_be_live: list[str]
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
    """A file's outline, or a folder's map. `cut` counts the modules, or the file's symbols, that were left out."""

    symbol: Described
    files: int
    lines: int
    languages: list[Share]
    folders: list[Folder]
    entry_points: list[Described]
    entry_points_total: int
    modules: list[Module]
    cut: int
    truncated: bool
    sections: list[Section]


class UnusedSymbol(Described):
    """`used_by` names the other unused symbols that are its only users."""

    lines: int
    public: bool
    used_by: list[str]


class Unused(TypedDict):
    """`public_left_out` counts the public symbols that the repository itself does not use."""

    results: list[UnusedSymbol]
    total: int
    truncated: bool
    public_left_out: int
    unread: list[Unread]


class Consulted(TypedDict):
    """What one compiler frontend bound."""

    tool: str
    files: int
    sites: int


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
    """Of the whole index, whichever sync met them."""


class Skipped(TypedDict):
    """A file that was `skipped`, or else read in part."""

    path: str
    language: str | None
    reason: str
    skipped: bool


class Status(TypedDict):
    """`sites` counts those that are `bound`, `outside` and `open`."""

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


class Cleaned(TypedDict):
    removed: list[str]


class Location(TypedDict):
    path: str
    exists: bool
