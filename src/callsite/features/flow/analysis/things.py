"""Things: what a value may be, as far as that decides which code a call runs, or which resource it touches.

Strings, numbers and empty containers are no things, so most values have none.
"""

from __future__ import annotations

from typing import Any, Final

from callsite.facts.flow import ANY_ITEM, ANYWHERE

FOREIGN: Final = 0
"""Anything at all: it comes from a caller, or a call, that is not known."""
PLAIN: Final = 1
"""Data that a described library made."""
FUNCTION: Final = 2
BOUND: Final = 3
"""A method that has its receiver."""
LOOSE: Final = 4
"""A function that a library wrapped, so that any argument may become any parameter."""
CLASS: Final = 5
INSTANCE: Final = 6
HEIR: Final = 7
"""An instance of the class, or of any class that inherits from it."""
MODULE: Final = 8
OUTSIDE: Final = 9
"""A name outside the project, or a handle. `detail` is a handle's resource."""
HELD: Final = 10
"""A container that holds the thing `subject`, under the key `detail`."""
SETTLER: Final = 11
"""A function that puts its arguments into the promise `subject`."""
METHOD: Final = 12
"""The method `detail` of the value at the node `subject`, which is not of a class of the project."""
PARTIAL: Final = 13
"""The callable thing `detail`, with the receiver and the first arguments that the call `subject` binds to it."""

FUNCTIONS: Final = (FUNCTION, BOUND, LOOSE)
INSTANCES: Final = (INSTANCE, HEIR)
OWNERS: Final = (*INSTANCES, CLASS, MODULE)
"""Those whose members are symbols."""
MAX_NESTING = 2


class Thing:
    """There is one object for each thing, so they are compared by identity."""

    __slots__ = ("core", "detail", "holders", "kind", "nesting", "subject")

    def __init__(self, kind: int, subject: Any = None, detail: Any = None) -> None:
        self.kind, self.subject, self.detail = kind, subject, detail
        self.nesting: int = subject.nesting + 1 if kind == HELD else 0
        self.core: Thing = subject.core if kind == HELD else self
        """Itself, without the containers around it."""
        self.holders: dict[str, Thing] = {}


class Things:
    """Makes each thing once."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, Any, Any], Thing] = {}
        self.foreign = Thing(FOREIGN)
        self.plain = Thing(PLAIN)
        self.dropped: list[Thing] = []
        """Those that lay too deep in containers to be followed."""

    def of(self, kind: int, subject: Any, detail: Any = None) -> Thing:
        found = self._made.get((kind, subject, detail))
        if found is None:
            found = self._made[kind, subject, detail] = Thing(kind, subject, detail)
        return found

    def held(self, key: str, thing: Thing) -> Thing:
        found = thing.holders.get(key)
        if found is None:
            if thing.nesting >= MAX_NESTING:
                self.dropped.append(thing.core)
                found = self.held(key, self.foreign)
            else:
                found = Thing(HELD, thing, key)
            thing.holders[key] = found
        return found

    def moved(self, thing: Thing, take: str | None, put: str | None) -> Thing | None:
        """What is left of a thing when one part of it is taken, and that is put into another."""
        if take is not None:
            if thing.kind == HELD:
                if not keys_match(take, thing.detail):
                    return None
                thing = thing.subject
            elif thing.kind not in (FOREIGN, PLAIN):
                return self.foreign if thing.kind in INSTANCES and put is None else None
        if put is None:
            return thing
        return None if thing.kind == PLAIN else self.held(put, thing)


def keys_match(take: str, key: str) -> bool:
    """Whether asking for `take` can give what is stored under `key`."""
    if take == key or key == ANYWHERE:
        return True
    return (take == ANY_ITEM and key[0] == ANY_ITEM) or (key == ANY_ITEM and take[0] == ANY_ITEM)
