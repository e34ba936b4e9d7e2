"""How a language's programs reach symbols without naming them. A language that can do so declares one `Reflection`."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Final, NamedTuple

from callsite.schema.vocabulary import Way

RECEIVER: Final = -1
"""The value that a method is called on. Where none is written, it is the instance whose code makes the call."""
OWN_MODULE: Final = -2
"""The module that makes the call."""
OWN_SCOPE: Final = -3
"""That module, and the instance whose code makes the call."""
ANY_VALUE: Final = -4


class Reflective(NamedTuple):
    """What one call does."""

    way: Way
    value: int = 0
    """The position of the argument that it exposes, or one of the constants above. If that argument is left out, it
    exposes the calling module."""
    name: int | None = None
    """The position of the argument that has the computed name."""


class Reflection(NamedTuple):
    functions: Mapping[str, Reflective] = MappingProxyType({})
    """By the outside name that a call is bound to."""
    methods: Mapping[str, Reflective] = MappingProxyType({})
    """By the name alone, for a call that is bound to nothing of the project."""
    attributes: Mapping[str, Way] = MappingProxyType({})
    """The members whose mere reading exposes their owner."""
    own_modules: frozenset[str] = frozenset()
    """The names, of variables or members, for an object that has the names of the module which they are written in."""
    own_module_key: str | None = None
    """The variable that is the module's own key in a table of all modules."""
    class_getters: frozenset[str] = frozenset()
    """The members and methods that give an object's class."""
    class_objects: frozenset[str] = frozenset()
    """The standard classes whose instance stands for the class in its first type argument."""
    splitters: frozenset[str] = frozenset()
    """The methods of a string that cut it into parts."""
    concatenations: frozenset[str] = frozenset()
    """The methods of a string that put their argument after it."""
    formatters: frozenset[str] = frozenset()
    """The methods of a string that fill its placeholders."""
    inert_calls: str = "(?!)"
    """A pattern for the outside names that use no ordinary member of their arguments, and keep none for other code."""
    hands_over_type_arguments: bool = False
    """Whether a library's generic code can use the members of its type arguments."""
