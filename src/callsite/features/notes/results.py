"""The shapes of the answers about notes."""

from __future__ import annotations

from typing import TypedDict

from callsite.graph.results import SectionRow


class Ref(TypedDict):
    name: str
    selector: str | None
    problem: str | None
    """`missing`, `ambiguous`, `unfit` or `no_heading`."""


class Listed(TypedDict):
    selector: str
    name: str
    type: str | None
    path: str
    fields: dict[str, str | int | float | bool]
    refs: dict[str, list[Ref]]


class Note(Listed):
    body: str
    problems: list[str]
    backlinks: list[SectionRow]


class NoteList(TypedDict):
    results: list[Listed]
    total: int
    truncated: bool


class Deleted(TypedDict):
    path: str
    backlinks: list[SectionRow]
    """The links that now have no target."""
