"""Settles the race between a tool that is about to write, and a client that cancels the call or goes away."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class WriteGate:
    """Ensures that a write either does not begin, or ends before the server does."""

    def __init__(self, host: int) -> None:
        self._host = host
        self._changed = threading.Condition()
        self._is_closed = False
        self._is_writing = False

    @property
    def host_is_gone(self) -> bool:
        return os.getppid() != self._host

    @contextmanager
    def call(self, cancelled: threading.Event) -> Iterator[Callable[[], bool]]:
        """Gives one call's `Session.is_cancelled`. Once that has said no, the call counts as writing."""

        def is_cancelled() -> bool:
            with self._changed:
                if cancelled.is_set() or self._is_closed or self.host_is_gone:
                    return True
                self._is_writing = True
                return False

        try:
            yield is_cancelled
        finally:
            with self._changed:
                self._is_writing = False
                self._changed.notify_all()

    def close(self) -> None:
        """Lets no write begin, and waits for one that has."""
        with self._changed:
            self._is_closed = True
            self._changed.wait_for(lambda: not self._is_writing)
