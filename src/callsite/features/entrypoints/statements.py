"""What one file says about the tree of nodes. A node is a text that names it the same way from every file."""

from __future__ import annotations

import marshal
from typing import NamedTuple, get_args

Place = tuple[str, str, int, int, int, int, int, int]
"""A site: its path, its token, the token's line and column, and its span."""
RESULT = "()"
"""Ends the name of the node that a function returns, where only its type is known."""
FOLDER = "/"
"""Ends the name of the node of an application that holds all in a folder."""


class Declared(NamedTuple):
    """The node is an entry point."""

    node: str
    kind: str
    framework: str
    language: str | None
    """None in a manifest."""
    place: Place
    methods: tuple[str, ...] = ()
    trailing_slash: bool = True
    is_implied: bool = False
    """Only its being given a handler says so."""
    placeholders: tuple[tuple[str, str], ...] = ()
    root_path: str = ""
    label_separator: str = ":"


class Named(NamedTuple):
    node: str
    name: str


class Labelled(NamedTuple):
    """The node's part of the name by which code asks for a route's URL."""

    node: str
    label: str


class Inside(NamedTuple):
    """The node is inside another, at a prefix that may take the place of its name."""

    node: str
    parent: str
    prefix: str = ""
    renames: bool = False


class Loose(NamedTuple):
    """Where the node is, unless something else has it `Inside`."""

    node: str
    parent: str


class Silenced(NamedTuple):
    """Nothing inside the node is an entry point."""

    node: str


class Handled(NamedTuple):
    node: str
    handler: int
    is_exact: bool
    is_in_same_file: bool
    place: Place


class Middleware(Handled):
    """The handler also runs for the entry points inside the node."""


class Implemented(NamedTuple):
    """A function serves what a schema declares."""

    function: int
    declaration: int
    place: Place


class Limited(NamedTuple):
    """The routes at the node and inside it that name no method have these."""

    node: str
    methods: tuple[str, ...]


class Versioned(NamedTuple):
    """The routes inside a node, or those of a handler, have this segment straight after the application's prefix."""

    owner: str | int
    segment: str


class Excluded(NamedTuple):
    """Some routes lack a prefix of the nodes that they are inside. The fields are those of a model's `Exclusion`."""

    framework: str
    folder: str
    prefix: str
    routes: str


Statement = (
    Declared | Labelled | Named | Inside | Loose | Silenced | Handled | Implemented | Limited | Excluded | Versioned
)
_TYPES = (*get_args(Statement), Middleware)


def pack(statements: list[Statement]) -> bytes:
    """Returns equal bytes for equal lists, which later versions of `marshal` do not promise."""
    return marshal.dumps([(_TYPES.index(type(each)), *each) for each in statements], 2) if statements else b""


def unpack(data: bytes) -> list[Statement]:
    return [_TYPES[index](*fields) for index, *fields in marshal.loads(data)]
