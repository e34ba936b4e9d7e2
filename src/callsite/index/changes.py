"""What a stratum that is made from text alone needs to be told."""

from __future__ import annotations

from collections.abc import Collection
from sqlite3 import Connection
from typing import Protocol


class Changes(Protocol):
    """The part of a `StratumUpdater` that an imported snapshot can give too."""

    @property
    def db(self) -> Connection: ...
    @property
    def changed(self) -> Collection[str]: ...
    @property
    def removed(self) -> Collection[str]: ...
    def text(self, path: str) -> str | None: ...
