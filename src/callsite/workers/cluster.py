"""The executor that runs jobs on a Dask cluster. A job carries all that it needs, so workers share no disk."""

from __future__ import annotations

import logging
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from callsite.schema.refusals import Refusal, missing_extra
from callsite.workers.executor import Arguments, Failure, Job, Result, batched
from callsite.workers.processes import Lane, default_workers

try:
    import dask
    import distributed
except ImportError:
    raise missing_extra("dask", "--engine dask") from None

BATCH_ITEMS = 48
CONNECT_SECONDS = 10
MAX_WAIT_FOR_WORKERS_SECONDS = 60
_TASKS_AHEAD = 3
_LOOPBACK = "127.0.0.1"
_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "100 GB"}

Label = TypeVar("Label")

_lanes: dict[int, tuple[str, Lane[*tuple[Any, ...], Any]]] = {}
"""On a worker: for each of its threads, the job that it last ran and the process that has it loaded."""


class Cluster:
    """An executor on Dask, for a `with` block. It connects, or starts a local cluster, when it first has work."""

    shares_disk = False

    def __init__(self, scheduler: str | None = None) -> None:
        self._scheduler = scheduler
        self._exits = ExitStack()
        self._client: Any = None

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def run(
        self, job: Job[*Arguments, Result], batches: Iterable[Sequence[tuple[*Arguments]]]
    ) -> Iterator[tuple[tuple[*Arguments], Result | Failure]]:
        larger = batched(chain.from_iterable(batches), BATCH_ITEMS)
        if (first := next(larger, None)) is None:
            return
        # A task, and not scattered data: the scheduler can run it again if the workers that hold it die.
        packed = self._connected().submit(bytes, pickle.dumps(job, pickle.HIGHEST_PROTOCOL), pure=False)
        tasks = ((batch, (packed.key + "-lane", packed, pickle.dumps(batch))) for batch in chain([first], larger))
        for batch, results in self.map(_run_batch, tasks):
            yield from zip(batch, pickle.loads(results), strict=True)
        self._client.run(_release, packed.key + "-lane", on_error="ignore")

    def map(
        self, function: Callable[[*Arguments], Result], tasks: Iterable[tuple[Label, tuple[*Arguments]]]
    ) -> Iterator[tuple[Label, Result]]:
        """Calls a function on each task's arguments, and yields the labels with the results, in order.

        Only a few tasks are drawn ahead of the results.
        """
        started: deque[tuple[Label, Any]] = deque()
        width = 0
        for label, arguments in tasks:
            client = self._connected()
            width = width or max(1, sum(client.nthreads().values()))
            started.append((label, client.submit(_checked_call, code_digest(), function, *arguments, pure=False)))
            if len(started) > _TASKS_AHEAD * width:
                yield self._finished(*started.popleft())
        while started:
            yield self._finished(*started.popleft())

    def _finished(self, label: Label, future: Any) -> tuple[Label, Any]:
        try:
            while True:
                try:
                    return label, future.result(timeout=CONNECT_SECONDS)
                except TimeoutError:
                    self._client.wait_for_workers(1, timeout=MAX_WAIT_FOR_WORKERS_SECONDS)
        except Refusal:
            raise
        except Exception as error:
            raise self._failure(error) from None

    def _connected(self) -> Any:
        if self._client is None:
            self._exits.enter_context(dask.config.set(_SETTINGS))
            try:
                address = self._scheduler or self._exits.enter_context(_local_cluster())
                client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
                self._client = self._exits.enter_context(client)
                client.wait_for_workers(1, timeout=MAX_WAIT_FOR_WORKERS_SECONDS)
            except (OSError, ValueError, RuntimeError) as error:
                raise self._failure(error) from None
        return self._client

    def _failure(self, error: Exception) -> Refusal:
        where = f"at {self._scheduler}" if self._scheduler else "on this machine"
        advice = "Its scheduler and workers need this release of callsite, with the `dask` extra"
        return Refusal("command_failed", f"the Dask cluster {where} failed: {error!s:.300}. {advice}")


def _local_cluster() -> Any:
    return distributed.LocalCluster(
        n_workers=default_workers(),
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )


@cache
def code_digest() -> str:
    """Returns a digest that is equal on two machines only if they make the same rows of the same files."""
    package = Path(__file__).parents[1]
    files = sorted(path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    parsers = sorted({f"{one.name} {one.version}" for one in distributions() if one.name.startswith("tree")})
    digest = sha256(repr((sys.version_info[:2], parsers)).encode())
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _checked_call(digest: str, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    if digest != code_digest():
        raise Refusal("command_failed", "a Dask worker has another callsite, grammar or Python. Install the same ones")
    return function(*arguments)


def _run_batch(name: str, job: bytes, batch: bytes) -> bytes:
    """Runs a batch in a process of its own, so that a parser which crashes costs one file and not the Dask worker."""
    thread = threading.get_ident()
    last_name, lane = _lanes.pop(thread, (None, None))
    if lane and last_name != name:
        lane.close()
    if lane is None or last_name != name:
        lane = Lane(pickle.loads(job))
    results = [result for _, result in lane.run(pickle.loads(batch))]
    _lanes[thread] = name, lane
    return pickle.dumps(results, pickle.HIGHEST_PROTOCOL)


def _release(name: str) -> None:
    for thread, (last, _) in list(_lanes.items()):
        if last == name and (held := _lanes.pop(thread, None)):
            _, lane = held
            lane.close()
