"""The seam between the pipeline and whatever runs its jobs. A job and its items hold all that the work needs."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

RECURSION_LIMIT = 5000
BATCH_ITEMS = 24

Item = tuple[Any, ...]


class Failure(NamedTuple):
    """What a job gives for an item on which it raised, crashed or stalled. Its other items go on."""

    reason: str


class Job(Protocol):
    """A picklable function of one item. It may cache between items, but no result depends on that."""

    @property
    def cpu_seconds(self) -> float:
        """An item that takes longer has stalled."""

    def __call__(self, *item: Any) -> Any: ...


class Call(NamedTuple):
    """The job of calling a module's function."""

    function: Callable[..., Any]
    cpu_seconds: float

    def __call__(self, *item: Any) -> Any:
        return self.function(*item)


class Executor(Protocol):
    def run(self, job: Job, batches: Iterable[Sequence[Item]]) -> Iterator[tuple[Item, Any]]:
        """Each item with its result or its `Failure`. Batches are drawn as needed, and only on the caller's thread."""


class InProcess:
    """Runs a job here. It serves for a little pure Python, which can neither crash nor stall."""

    def run(self, job: Job, batches: Iterable[Sequence[Item]]) -> Iterator[tuple[Item, Any]]:
        return ((item, attempt(job, item)) for batch in batches for item in batch)


def attempt(job: Job, item: Item) -> Any:
    try:
        return job(*item)
    except RecursionError:
        return Failure("nested too deeply")
    except MemoryError:
        return Failure("ran out of memory")
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error!s:.200}".encode(errors="replace").decode())


def batched(items: Iterable[Item], size: int = BATCH_ITEMS) -> Iterator[list[Item]]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch


@contextmanager
def tuned_for_bulk_work() -> Iterator[None]:
    """Facts are millions of small tuples with no garbage among them, which the collector would walk many times."""
    was_collecting = gc.isenabled()
    gc.disable()
    # The limit is never lowered again, since another thread may be deep in its own sync.
    sys.setrecursionlimit(max(RECURSION_LIMIT, sys.getrecursionlimit()))
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
