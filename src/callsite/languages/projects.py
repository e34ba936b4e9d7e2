"""What a language tells features about a project's manifests, and what it is told about the project's imports."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from callsite.facts.locating import Location, Reader


class Package(NamedTuple):
    """`name` is what an import of it starts with, and `folder` one from which its own code would find it."""

    name: str
    folder: str


class Command(NamedTuple):
    """A command that installing a package puts on the path."""

    name: str
    written: str
    """Its target, as the manifest spells it."""
    module: str
    """The specifier of the module that it runs, as if the manifest imported it."""
    members: Sequence[str] | None
    """The names that lead from the module to the function that it calls. None if it runs the file itself."""


class Importer(NamedTuple):
    """A file that has an import which was not found."""

    reader: Reader
    specifiers: Callable[[], Sequence[str]]
    """Gives the modules that the file's imports name."""
    locate: Callable[[str], Location | None]
    """Gives where a specifier points from this file."""
    is_dynamic: Callable[[str], bool]
    """Tells whether the module at a path may have members that its facts do not show."""
