"""The types of a link's question (which target it asks for) and of the answer to it."""

from __future__ import annotations

import json
from enum import StrEnum
from typing import NamedTuple


class Syntax(StrEnum):
    REF = "ref"
    """A name in a `ref` field. It must mean one thing among all that the field allows."""
    PARSED = "parsed"
    """A name that a link parser found. Notes come before documents, and those before code."""
    PATH = "path"
    """A relative Markdown link, as a path from the root."""
    MODEL = "model"
    """A name that a document provider gave. It is read as a ref is."""
    CODE = "code"
    """A code span, which may or may not be meant as a name."""


class Outcome(StrEnum):
    FOUND = "found"
    NO_HEADING = "no_heading"
    """The file was found, and is the target, but not the heading in it."""
    MISSING = "missing"
    AMBIGUOUS = "ambiguous"
    UNFIT = "unfit"
    """It names something, but not of a kind that the field allows."""


class Question(NamedTuple):
    """All that a link's target depends on, besides the graph."""

    syntax: Syntax
    name: str
    inner: str = ""
    """What follows a `#`: a heading, or a symbol in a file of code."""
    kinds: tuple[str, ...] = ()
    """The kinds and folded note types that it may be. Empty means all."""

    def to_text(self) -> str:
        return json.dumps(self, ensure_ascii=False)

    @classmethod
    def from_text(cls, text: str) -> Question:
        syntax, name, inner, kinds = json.loads(text)
        return cls(Syntax(syntax), name, inner, tuple(kinds))


class Answer(NamedTuple):
    outcome: str
    target: str | None = None
    """An object's key."""
    confidence: str | None = None
