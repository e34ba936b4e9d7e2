"""The rules from which the choice of tests follows: "whoever reaches this, and that as well, reaches the other"."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from callsite.graph.nodes import Node

FACT = "fact"
"""The kind of a node that stands for something true of a test, such as that it sends a request."""


class Role(Enum):
    USED = auto()
    """A function runs, a class may be constructed, a variable is read, or what a file registers is put to use."""
    IMPORTED = auto()
    """It runs while a module is imported. Nothing follows for the closures that it returns or the values it stores."""

    __hash__ = object.__hash__  # an enum's own is written in Python, and every lookup of a vertex calls it


class Vertex(NamedTuple):
    node: Node
    role: Role


class Link(Enum):
    """How one vertex leads to the next: the words for it, and how much farther it puts a test from the change."""

    RECORDED = "was seen to call", 1
    CALL = "calls", 4
    USE = "uses", 4
    REQUEST = "requests", 4
    HANDLER = "is handled by", 0
    PART = "holds", 1
    SAME = "", 0
    OVERRIDE = "may call, through an override,", 6
    REDIRECT = "redirects to", 8
    ANY_REQUEST = "passes through", 16
    UNSEEN = "may run, with no site,", 16
    STRING = "names in a string", 16
    GUESS = "may use, by its name,", 20
    POSSIBLE_REQUEST = "may request", 20
    IMPORT = "loads", 24
    AT_IMPORT = "runs on import", 24

    def __init__(self, words: str, length: int) -> None:
        self.words, self.length = words, length


class Rule(NamedTuple):
    source: Vertex
    link: Link
    reached: Vertex
    place: tuple[str, int] | None = None
    """The path and the line of what leads there."""
    condition: Vertex | None = None
    """What a test must reach as well, unless the choice is wide."""


def used(node: Node) -> Vertex:
    return Vertex(node, Role.USED)


def imported(node: Node) -> Vertex:
    return Vertex(node, Role.IMPORTED)


def fact(words: str, path: str = "") -> Vertex:
    """Returns the vertex of a fact, which an explanation shows in these words."""
    return used(Node(hash((FACT, words, path)), f"{FACT}:{words}", FACT, words, words, path))


EVERY_TEST = fact("the start of any test")
ANY_REQUEST = fact("any request")
CONTAINER = fact("a container of services")
UNROUTED_REQUEST = fact("a request that no known route takes")
