"""Adds the references that keywords and strings make to fields."""

from __future__ import annotations

from bisect import bisect_left
from operator import attrgetter

from callsite.facts.files import Placement, field_key
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol


def refer_to_fields(rows: ModelRows, source: int, named: list[Symbol], word: str, start: int, *, is_open: bool) -> None:
    """If the word `is_open`, it may name a field of any class, and is undecided if the project has such a field."""
    if is_open and rows.w.publishers(field_key(word)):
        rows.refer(source, (), word, start)
    elif named:
        rows.refer(source, named, word, start)


def placement_of(rows: ModelRows, symbol: Symbol) -> Placement | None:
    """Returns where a symbol of the file is written."""
    placements, index = rows.body.placements, symbol.definition.index
    at = bisect_left(placements, index, key=attrgetter("definition"))
    return placements[at] if at < len(placements) and placements[at].definition == index else None
