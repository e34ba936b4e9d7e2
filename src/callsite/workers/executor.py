"""The seam between the pipeline and whatever runs its jobs. A job and its items hold all that the work needs."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, NamedTuple, Protocol, TypeVar, TypeVarTuple

RECURSION_LIMIT = 5000
BATCH_ITEMS = 24

Arguments = TypeVarTuple("Arguments")
"""The types of a job's parameters. An item is one tuple of arguments for them."""
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)
T = TypeVar("T")


class Failure(NamedTuple):
    """What a job gives for an item on which it raised, crashed or stalled. Its other items go on."""

    reason: str


class Job(Protocol[*Arguments, Result_co]):
    """A picklable function of one item. It may cache between items, but no result depends on that."""

    @property
    def cpu_seconds(self) -> float:
        """The CPU time after which an item counts as stalled."""

    @property
    def leaves_garbage(self) -> bool:
        """Whether it leaves cycles behind. Collecting is wasted on a job that keeps nearly all that it makes."""

    def __call__(self, *item: *Arguments) -> Result_co: ...


class Call(Generic[*Arguments, Result]):
    """A job that calls a module-level function."""

    leaves_garbage = True

    def __init__(self, function: Callable[[*Arguments], Result], cpu_seconds: float) -> None:
        self.function = function
        self.cpu_seconds = cpu_seconds

    def __call__(self, *item: *Arguments) -> Result:
        return self.function(*item)


class Executor(Protocol):
    shares_disk: bool
    """Whether a job sees the files of this machine."""

    def run(
        self, job: Job[*Arguments, Result], batches: Iterable[Sequence[tuple[*Arguments]]]
    ) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
        """Yields each item with its result or `Failure`. Batches are drawn as needed, on the caller's thread."""


class InProcess:
    """Runs a job here. It serves for a little pure Python, which can neither crash nor stall."""

    shares_disk = True

    def run(
        self, job: Job[*Arguments, Result], batches: Iterable[Sequence[tuple[*Arguments]]]
    ) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
        return ((item, attempt(job, item)) for batch in batches for item in batch)


def attempt(job: Job[*Arguments, Result], item: tuple[*Arguments]) -> Result | Failure:
    try:
        return job(*item)
    except RecursionError:
        return Failure("nested too deeply")
    except MemoryError:
        return Failure("ran out of memory")
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error!s:.200}".encode(errors="replace").decode())


def batched(
    items: Iterable[T], size: int = BATCH_ITEMS, extra_weight: Callable[[T], int] = lambda _: 0
) -> Iterator[list[T]]:
    """Groups items in order. A large one can count as several, so that no worker is left alone with a long batch."""
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        weight += 1 + extra_weight(item)
        if weight >= size:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


@contextmanager
def tuned_for_bulk_work() -> Iterator[None]:
    """Turns the garbage collector off for a `with` block, and raises the recursion limit.

    Facts are millions of small objects with no garbage among them, which the collector would walk many times.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    # The limit is never lowered again, since another thread may be deep in its own sync.
    sys.setrecursionlimit(max(RECURSION_LIMIT, sys.getrecursionlimit()))
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
