"""The form in which a model gives the routes that no pattern of calls can describe, such as those of a file's place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from callsite.facts.files import Site
    from callsite.resolve.units import Symbol


class Route(NamedTuple):
    framework: str
    path: str
    """It is whole, with parameters written `:id`, and `*rest` for one that takes several segments."""
    method: str
    handlers: Sequence[Symbol]
    """A file that is itself the handler is its unit's symbol 0."""
    site: Site | None = None
    """What declares it. With none, it is placed at its first handler in the file, or else at the file's start."""
