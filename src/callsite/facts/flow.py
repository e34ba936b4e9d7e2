"""The flow form: what a file does with values, in one form for all languages.

A file is a list of operations, and an operation's index names the value that it makes. Locals and statement order are
gone: each read of a local has become the assignments that can reach it. Operations are plain tuples that start with
a tag below, the index of their region, and their place.
"""

from __future__ import annotations

import marshal
import zlib
from typing import Any, Final, NamedTuple

Operation = tuple[Any, ...]

CLEAN: Final = 0
"""The value of a constant. Operation 0 is a placeholder, so that no other value has this index."""

COPY: Final = 0
"""`sources`: any one of them. A copy with a place is an assignment, and one without is a join."""
DERIVE: Final = 1
"""`sources, operator`: a new value that is made from them."""
TEXT: Final = 2
"""`text`: a string literal."""
INPUT: Final = 3
"""A parameter or a receiver."""
NAME: Final = 4
"""`name, sources`: whatever the site at this place binds to, or else one of the sources."""
ASSIGN: Final = 5
"""`name, value`: an assignment to a name that the file does not define."""
LOAD: Final = 6
"""`owner, key, computed, share`: a part of a value. `computed` is the value of a key that is no literal."""
STORE: Final = 7
"""`owner, key, computed, value`: a change to a part of a value. With no key, to all of it, as through a pointer."""
BUILD: Final = 8
"""`parts`: a container. Each is `(take, put, value)`: the part `take` of the value, or all of it, becomes `put`."""
CALL: Final = 9
"""`style, name, target, arguments, labels`: the target is the callee or, for a `METHOD`, the receiver."""
ROUTINE: Final = 10
"""`routine`: a function, as a value."""
DEFINED: Final = 11
"""The class whose name is at this place, as a value."""

ANY_ITEM: Final = "["
"""The key of an item whose place in its container is not known. An attribute's key is its name."""
ANY_KEY: Final = "[<key>"
"""Stands for the keys of a container. It matches only what was stored under `ANY_ITEM`, as a computed key is."""
ANYWHERE: Final = "..."
"""The key of a part at any depth, under any name."""
THROWN_IN: Final = "<thrown"
SENT_IN: Final = "<sent"
"""Keys under which a generator is handed an exception or a value. They are no part of what it shows."""

TEXT_OPERATOR: Final = "text"
"""Formatting into a string. Other operators are named as they are written."""
TEST_OPERATOR: Final = "test"
"""A comparison. Its result carries nothing, but it can run a method of either operand."""
GROW_OPERATOR: Final = "grow"
"""An operator that changes its first operand if that is a container, such as Python's `+=`."""

SPREAD: Final = "*"
KEYWORD_SPREAD: Final = "**"
"""An argument's label is one of these, its keyword, or empty. A call whose labels are all empty has None."""

_COLUMN_BITS = 24


MODULE_VALUE: Final = "module.exports"
"""The variable that holds what importing the file gives, where that is a value of the program's own choice."""
IN_FLIGHT: Final = "<in flight>"
"""The name in a `NAME` that stands for whatever any routine may be throwing."""
IMPORTED: Final = "<import>"
"""The name in a `NAME` that stands for the module which is imported at its place."""


class Share:
    """Whether a part carries the origin of the whole value."""

    FULL: Final = 0
    DOUBTFUL: Final = 1
    """The error beside a result."""
    NONE: Final = 2
    """A length, or the flag beside a result."""


class Style:
    """Bits that tell how a call is written."""

    METHOD: Final = 1
    NEW: Final = 2
    SUPER: Final = 4
    """Its member is looked up past the enclosing class. With no name, it is the base's constructor."""
    IMPLICIT: Final = 8
    """The language makes it, as `with` does, so it has no site, and does nothing unless the project defines it."""
    DECORATOR: Final = 16


class Role:
    """Bits that tell how a routine is run."""

    GETTER: Final = 1
    SETTER: Final = 2
    INITIALIZER: Final = 4
    """It gives the fields of each new instance their first values. Its place is that of its class's name."""
    CLASS_RECEIVER: Final = 8
    """Its receiver is the class."""
    CONSTRUCTOR: Final = 16


class Routine(NamedTuple):
    """A function, or the file's top level, which is routine 0."""

    name: str
    at: int
    start: int
    end: int
    parent: int
    role: int
    receiver: int
    parameters: list[tuple[str, int, int]]
    """Each one's name, `Passing` and value."""
    returned: int
    raised: int
    value: int
    """What its name stands for, once its decorators have run."""


SharedVariable = tuple[str, list[int]]
"""The name of a variable that other files may reach, and the copies that assign it."""


class FlowForm(NamedTuple):
    operations: list[Operation]
    regions: list[tuple[int, int]]
    """A routine, and the value that exceptions go to from that part of it."""
    routines: list[Routine]
    variables: list[SharedVariable]
    embedded: list[str]
    """The fields whose own fields are reached as if they were the owner's."""
    gap: str | None
    """Why the form leaves out part of the file, if it does."""

    def to_bytes(self) -> bytes:
        plain = (self.operations, self.regions, list(map(tuple, self.routines)), *self[3:])
        return zlib.compress(marshal.dumps(plain), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> FlowForm:
        operations, regions, routines, *rest = marshal.loads(zlib.decompress(data))
        return cls(operations, regions, [Routine(*routine) for routine in routines], *rest)


def item(key: str | int) -> str:
    """The key of the item at a literal index."""
    return f"[{key}"


def place(line: int, column: int) -> int:
    """A line and a column, both from 1, as one number. The place 0 is nowhere."""
    return line << _COLUMN_BITS | column


def line_and_column(at: int) -> tuple[int, int]:
    return at >> _COLUMN_BITS, at & (1 << _COLUMN_BITS) - 1
