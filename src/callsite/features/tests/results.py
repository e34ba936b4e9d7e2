"""The shapes of the answers of the choice of tests."""

from __future__ import annotations

from typing import TypedDict


class ChosenFile(TypedDict):
    """`names` are the tests and classes of tests to run in it, unless that is all of them."""

    path: str
    names: list[str] | None


class TestCommand(TypedDict):
    """`arguments` are to be run in `folder`. `line` does both in a shell."""

    runner: str
    folder: str
    arguments: list[str]
    line: str


class RankedTest(TypedDict):
    """`distance` is the length of its shortest chain to the change. A guess or an import is longer than a call."""

    path: str
    name: str | None
    distance: int


class ChainStep(TypedDict):
    """`link` says how the step before leads to `reached`, and the place is where."""

    link: str
    reached: str
    path: str | None
    line: int | None


class Explanation(TypedDict):
    """Why a test is chosen. Its `chain` is null if nothing leads from it to the change."""

    path: str
    name: str | None
    chosen: bool
    chain: list[ChainStep] | None


class TestSelection(TypedDict):
    """`left_out` counts the tests that only a wide choice has. `unreached` are the changes that not even those reach.

    `ranked` has the chosen tests, nearest first. Where they are many, `first_commands` run the `first` of them.
    """

    selected: int
    total: int
    left_out: int
    files: list[ChosenFile]
    files_total: int
    commands: list[TestCommand]
    without_command: list[str]
    ranked: list[RankedTest]
    first: int
    first_commands: list[TestCommand]
    unreached: list[str]
    why: list[Explanation]
