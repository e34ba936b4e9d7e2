"""A place where a name is written in a form of its own, so that a rename does more there than replace the word."""

from __future__ import annotations

from typing import NamedTuple


class Respelling(NamedTuple):
    """It holds only if a site there names the symbol. Offsets count code points."""

    site: int
    """The offset of that site."""
    start: int
    """The offset of `old`."""
    old: str
    new: str
    is_shorthand: bool = False
    """Whether the site is a key and a variable at once. Then `new` keeps the key, and renames the variable."""
