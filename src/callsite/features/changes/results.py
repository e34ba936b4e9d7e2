"""The shapes of the answers of `impact`."""

from __future__ import annotations

from typing import TypedDict

from callsite.features.tests.results import TestSelection
from callsite.graph.results import Described, OpenSite, Unread
from callsite.queries.walks.results import Walk


class Changed(Described):
    """A symbol, a file for its top level, or a file that is not code but is loaded by some.

    `change` is `added`, `removed`, `signature`, `body`, `order` (of members), `imports`, `syntax` (the file no longer
    parses) or `content` (of a file that is not code).
    What was removed has its former line. The signatures are given where they differ.
    """

    change: str
    oldSignature: str | None
    signature: str | None


class Difference(TypedDict):
    """What a diff changed. `broken` are the sites that no longer fit.

    `other_files` changed too, but are not code that the index reads, and nothing is known to load them. The choice of
    tests does not cover them. `filtered` are under a git filter, which is never run, so they may differ more or less
    than `changes` says.
    """

    revision: str
    commit: str
    changes: list[Changed]
    broken: list[OpenSite]
    other_files: list[str]
    filtered: list[str]


class Impact(Walk):
    """The answer of `impact`.

    For a diff, `symbol` is the folder or file that was compared, and a first step's `parent` is a change.
    """

    diff: Difference | None
    tests: TestSelection | None
    unread: list[Unread]
    """The code that is not checked out."""
