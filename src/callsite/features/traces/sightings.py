"""A call as a recorder or a profiler reports it: by places in files, and knowing nothing of the graph."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    """Somewhere in a file of the project. Lines and columns start at 1, and 0 is not known."""

    path: str
    line: int = 0
    column: int = 0
    name: str = ""


class Sighting(NamedTuple):
    caller: Place
    """The site. Where `site_is_known` is false, the calling function."""
    callee: Place
    times: int
    end: tuple[int, int] | None = None
    """The line and column just past the expression that made the call."""
    site_is_known: bool = True
    only_started: bool = False
    """A generator or a coroutine took its first step here, and may have been called elsewhere."""
