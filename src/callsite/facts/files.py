"""One file's facts: the interface that other files infer from, and the body that holds its positions and sites."""

from __future__ import annotations

import marshal
import zlib
from operator import attrgetter
from typing import Any, Final

from callsite.facts.definitions import Definition
from callsite.facts.expressions import Expr
from callsite.facts.structs import struct


class Use:
    """What a site does with the name in it."""

    READ: Final = 0
    CALL: Final = 1
    """Its expression is a `CALL` or a `NEW`."""
    TYPE: Final = 2
    WRITE: Final = 3
    IMPORT: Final = 4
    """Its detail is an `ImportDetail`."""
    EXTENDS: Final = 5
    IMPLEMENTS: Final = 6
    """Its detail may be the index of an extension, whose class is then the one that implements."""


ImportDetail = tuple[str, str | None, bool, bool]
"""Imported name, alias, whether only a type is imported, and whether it is exported again."""

Site = tuple[int, Expr, int, str, int, int, int, Any]
"""`Use`, expression, enclosing symbol, name as written, offsets of the name and of the whole span, and a detail.

Offsets count code points from the start of the file.
"""

Placement = tuple[int, int, int, int, int, str | None, str | None]
"""A symbol's definition and enclosing symbol, the offsets of its name and its span, its signature and its docstring."""

Text = tuple[int, str]
"""A string literal's offset and content. Each part that is filled in at run time is `HOLE`."""
HOLE: Final = "\ufffc"
ANY_NAME: Final = "*"
EVERYWHERE: Final = "<everywhere>"
"""The space of the definitions, published as `*`, whose `wildcards` hold in every file."""

_definition_fields = attrgetter(*Definition.__annotations__)


def shared_key(space: str, name: str) -> str:
    """The key under which a name is published for other files to find. The empty name stands for the space itself."""
    return f"{space}\t{name}"


def extension_space(type_name: str) -> str:
    """Where the members that extensions add to any type of this name are published."""
    return f"+{type_name}"


TRAIT_MEMBERS: Final = "+"
"""The space where traits publish their members, under `Rules.trait_impls`."""


PROTOCOL_METHODS: Final = "<protocols>"
"""The space where a class that others meet by their shape alone publishes its methods, under `Rules.protocols`."""


def heir_space(base_name: str) -> str:
    """Where the classes that list a base of this name are published."""
    return f"<{base_name}"


@struct
class Interface:
    """What other files can learn from this one. It holds no position."""

    path: str
    language: str
    definitions: list[Definition]
    slots: list[Expr]
    published: dict[str, tuple[int, ...]]
    """The definitions that can be found without knowing this file, by `shared_key`."""

    def to_bytes(self) -> bytes:
        definitions = list(map(_definition_fields, self.definitions))
        return _pack((self.path, self.language, definitions, self.slots, self.published))

    @classmethod
    def from_bytes(cls, data: bytes) -> Interface:
        path, language, definitions, slots, published = _unpack(data)
        return cls(path, language, [Definition(*values) for values in definitions], slots, published)


@struct
class Body:
    """What only the file's own rows are made from."""

    sites: list[Site]
    placements: list[Placement]
    texts: list[Text]
    line_starts: list[int]
    unread: str | None
    """Why part of the file could not be read, if that is so."""
    docstring: str | None = None
    """The file's own."""
    made_names: tuple[str, ...] = ()
    """What the module may add to its own members as it runs. `ANY_NAME` stands for those that it does not spell."""

    def to_bytes(self) -> bytes:
        rest = self.unread, self.docstring, self.made_names
        return _pack((self.sites, self.placements, self.texts, self.line_starts, *rest))

    @classmethod
    def from_bytes(cls, data: bytes) -> Body:
        return cls(*_unpack(data))


@struct
class FileFacts:
    interface: Interface
    body: Body


def _pack(data: Any) -> bytes:
    return zlib.compress(marshal.dumps(data), 1)


def _unpack(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data))
