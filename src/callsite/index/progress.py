"""Reports how a sync is going, and what it did."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Is given a stage, how many of its files are done, and how many it has. The empty stage means that all is done."""

_QUIET_SECONDS = 0.4
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


class SyncReport:
    def __init__(self) -> None:
        self.changed: list[str] = []
        """The files that are new, or have other content."""
        self.removed: list[str] = []
        self.resolved: list[str] = []
        """The changed files that were parsed, and those that had looked up something that changed."""
        self.files = 0
        """How many files count."""
        self.seconds = 0.0


def silence(stage: str, done: int, total: int) -> None:
    """The progress that shows nothing."""


def terminal_progress() -> Progress | None:
    """A bar on standard error, if that is a terminal."""
    return _Bar() if sys.stderr and sys.stderr.isatty() else None


class _Bar:
    """A progress bar. It appears only when a sync is slow enough to be waited for, and is erased at the end."""

    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not stage:
            self._draw("")
        elif time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            filled = _BAR_WIDTH * done // max(total, 1)
            self._draw(f"{stage:9} [{'#' * filled:.<{_BAR_WIDTH}}] {done}/{total} files")

    def _draw(self, line: str) -> None:
        if line or self._width:
            sys.stderr.write(f"\r{line:{self._width}}\r")
            sys.stderr.flush()
        self._width = len(line)
