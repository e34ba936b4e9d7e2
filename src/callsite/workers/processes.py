"""The executor that runs jobs in worker processes on this machine."""

from __future__ import annotations

import atexit
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Generic

from callsite.schema.refusals import Refusal
from callsite.workers.executor import Arguments, Failure, Job, Result
from callsite.workers.worker import STALLED, ForkedWorker, SpawnedWorker, Worker

MAX_WORKERS = 8
_BATCHES_AHEAD = 3

_resting: list[SpawnedWorker] = []
"""An interpreter is slow to start, so a server keeps one between syncs."""


def default_workers() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, MAX_WORKERS)


class Processes:
    shares_disk = True

    def __init__(self, workers: int | None = None) -> None:
        self._workers = workers or default_workers()

    def run(
        self, job: Job[*Arguments, Result], batches: Iterable[Sequence[tuple[*Arguments]]]
    ) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
        remaining = iter(batches)
        first = list(islice(remaining, self._workers))
        lanes: list[Lane[*Arguments, Result]] = []
        try:
            lanes.extend(Lane(job) for _ in first)
            if len(lanes) > 1:
                yield from _side_by_side(lanes, chain(first, remaining))
            else:
                for batch in chain(first, remaining):
                    yield from lanes[0].run(batch)
            for lane in lanes:
                lane.rest()
        finally:
            for lane in lanes:
                lane.close()


def _side_by_side(
    lanes: list[Lane[*Arguments, Result]], batches: Iterator[Sequence[tuple[*Arguments]]]
) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
    """Gives the results in the order of the batches. A thread waits on each worker, as Windows cannot poll pipes."""
    from concurrent.futures import Future, ThreadPoolExecutor

    free = list(lanes)

    def run(batch: Sequence[tuple[*Arguments]]) -> list[tuple[tuple[*Arguments], Result | Failure]]:
        lane = free.pop()
        try:
            return lane.run(batch)
        finally:
            free.append(lane)

    started: deque[Future[list[tuple[tuple[*Arguments], Result | Failure]]]] = deque()
    with ThreadPoolExecutor(len(lanes)) as threads:
        try:
            for batch in batches:
                started.append(threads.submit(run, batch))
                if len(started) > _BATCHES_AHEAD * len(lanes):
                    yield from started.popleft().result()
            while started:
                yield from started.popleft().result()
        except BaseException:
            for lane in lanes:
                lane.abandon()
            raise


class Lane(Generic[*Arguments, Result]):
    """Runs batches in one worker, and starts another when that dies."""

    def __init__(self, job: Job[*Arguments, Result]) -> None:
        self._job = job
        self._is_abandoned = False
        self._worker: Worker | None = _start(job)

    def run(self, batch: Sequence[tuple[*Arguments]]) -> list[tuple[tuple[*Arguments], Result | Failure]]:
        results: list[Result | Failure] = []
        suspect = -1
        while len(results) < len(batch) and not self._is_abandoned:
            worker = self._worker = self._worker or _start(self._job)
            results += worker.results(batch[len(results) :])
            if len(results) == len(batch):
                break
            self._worker = None
            if worker.close() == STALLED:
                results.append(Failure(f"took more than {self._job.cpu_seconds:g} CPU seconds"))
            elif suspect == len(results):
                results.append(Failure("crashed"))
            else:  # something else may have killed the worker, so its item gets a second chance
                suspect = len(results)
        return list(zip(batch, results, strict=False))

    def abandon(self) -> None:
        self._is_abandoned = True
        if worker := self._worker:
            worker.kill()

    def rest(self) -> None:
        if isinstance(self._worker, SpawnedWorker) and not _resting:
            try:
                self._worker.send(None)
            except OSError:
                return
            _resting.append(self._worker)
            self._worker = None

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def _start(job: Job[*Arguments, Result]) -> Worker:
    try:
        if ForkedWorker.is_safe():
            return ForkedWorker(job)
        worker = _woken() or SpawnedWorker()
        worker.send(job)
    except OSError as error:
        raise Refusal("io_error", f"cannot start a worker process: {error.strerror}") from None
    return worker


def _woken() -> SpawnedWorker | None:
    try:
        worker = _resting.pop()
    except IndexError:
        return None
    if worker.is_alive():
        return worker
    worker.close()
    return None


@atexit.register
def _dismiss() -> None:
    while worker := _woken():
        worker.close()
