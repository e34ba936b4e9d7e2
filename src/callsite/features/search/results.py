"""The shapes of the answers of `search`."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described


class Hit(Described):
    """One result of `search`. `matched` says which text held the words, and `line` says where."""

    matched: str
    language: str | None
    source: str
    score: float


class Hits(TypedDict):
    """The answer of `search`. `partial` says that nothing held every word, so the results hold only some of them."""

    text: str
    results: list[Hit]
    total: int
    truncated: bool
    partial: bool
