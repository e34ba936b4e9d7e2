"""The shapes of the answers of the choice of tests."""

from __future__ import annotations

from typing import TypedDict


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
