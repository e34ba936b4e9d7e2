"""The shapes of the answers of `index --frontend`."""

from __future__ import annotations

from typing import TypedDict


class Consulted(TypedDict):
    """What one compiler frontend bound."""

    tool: str
    files: int
    sites: int
