"""Classes of slots with a generated constructor. `dataclasses` would add a tenth to the time of a one-file sync."""

from __future__ import annotations

from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def struct(cls: type[T]) -> type[T]:
    """Its instances compare by identity, and share their defaults."""
    names = tuple(cls.__annotations__)
    body = {name: value for name, value in vars(cls).items() if name not in (*names, "__dict__", "__weakref__")}
    parameters = ", ".join(f"{name}={name}" if name in vars(cls) else name for name in names)
    scope = dict(vars(cls))
    exec(f"def __init__(self, {parameters}):\n" + "".join(f" self.{name} = {name}\n" for name in names), scope)
    return type(cls.__name__, cls.__bases__, {**body, "__slots__": names, "__init__": scope["__init__"]})


@dataclass_transform(frozen_default=True)
def value_struct(cls: type[T]) -> type[T]:
    """Its instances are equal where their class and their fields are."""
    made: Any = struct(cls)
    fields = attrgetter(*made.__slots__)
    made.__eq__ = lambda self, other: type(other) is made and fields(self) == fields(other)
    made.__hash__ = lambda self: hash(fields(self))
    found: type[T] = made
    return found


def replaced(original: T, **changes: object) -> T:
    made: Any = type(original)
    copy: T = made(**{name: getattr(original, name) for name in made.__slots__} | changes)
    return copy
