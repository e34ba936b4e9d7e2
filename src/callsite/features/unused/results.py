"""The shapes of the answers of `unused`."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described, Unread


class UnusedSymbol(Described):
    """`used_by` names the other unused symbols that are its only users."""

    lines: int
    public: bool
    used_by: list[str]


class Unused(TypedDict):
    """`public_left_out` counts the public symbols that the repository itself does not use, and
    `generated_left_out` the unused symbols in generated files."""

    results: list[UnusedSymbol]
    total: int
    truncated: bool
    public_left_out: int
    generated_left_out: int
    unread: list[Unread]
