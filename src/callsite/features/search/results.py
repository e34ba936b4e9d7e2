"""The shapes of the answers of `search`."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import Described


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
