"""A process that runs jobs, so that a parser which crashes or stalls takes nothing else with it."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from typing import IO, Any

from callsite.workers.executor import RECURSION_LIMIT, Arguments, Job, Result, attempt, tuned_for_bulk_work

_HAS_CPU_TIMER = hasattr(signal, "setitimer")
STALLED = -signal.SIGPROF if _HAS_CPU_TIMER else 86
"""The exit status of a worker whose item took too long."""
_WATCH_SECONDS = 0.25
_MAX_INHERITED_DESCRIPTORS = 1024
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from callsite.workers.worker import main; main()"
_inherited: list[object] = []


class Worker:
    """The parent's handle on a worker process.

    A job is sent once. Each batch is then answered item by item, so the parent knows on which item a worker died.
    """

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._replies = replies

    def send(self, message: Job[*Arguments, Result] | list[tuple[*Arguments]] | None) -> None:
        pickle.dump(message, self._requests, pickle.HIGHEST_PROTOCOL)
        self._requests.flush()

    def results(self, batch: Sequence[tuple[object, ...]]) -> Iterator[Any]:
        """Yields the unpickled result of each item, and ends early if the worker dies."""
        try:
            self.send(list(batch))
            for _ in batch:
                yield pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            return

    def close(self) -> int:
        """Ends the process, and gives its exit status."""
        self.kill()
        status = self.wait()
        for stream in (self._requests, self._replies):
            try:
                stream.close()
            except OSError:
                continue
        return status

    def kill(self) -> None:
        raise NotImplementedError

    def wait(self) -> int:
        raise NotImplementedError


class ForkedWorker(Worker):
    """A forked worker. It starts in a millisecond, with the job and all that the parent has imported."""

    def __init__(self, job: Job[*Arguments, Result]) -> None:
        (from_parent, to_child), (from_child, to_parent) = os.pipe(), os.pipe()
        parent = os.getpid()
        self._pid = os.fork()
        if not self._pid:
            try:
                # How deep a job may go must not depend on where the parent was.
                sys.setrecursionlimit(RECURSION_LIMIT + _stack_depth())
                _serve(from_parent, to_parent, parent, job)
            finally:
                os._exit(0)
        os.close(from_parent)
        os.close(to_parent)
        self._status: int | None = None
        super().__init__(os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb"))

    @staticmethod
    def is_safe() -> bool:
        """Whether forking is safe.

        Another thread may hold a lock that the child needs, and macOS hides such threads. A worker's watch holds none.
        """
        return sys.platform == "linux" and len(sys._current_frames().keys() - {_Watch.thread}) == 1

    def kill(self) -> None:
        if self._status is None:
            try:
                os.kill(self._pid, signal.SIGKILL)
            except ProcessLookupError:
                self._status = 0

    def wait(self) -> int:
        if self._status is None:
            try:
                self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            except ChildProcessError:  # the host program reaps its own children
                self._status = 0
        return self._status


class SpawnedWorker(Worker):
    """A new interpreter. It imports from where the parent does, and never from the current folder."""

    def __init__(self) -> None:
        import subprocess

        folders = [folder for folder in sys.path if os.path.isabs(folder)]
        command = [sys.executable, "-P", "-c", _BOOT, *_current_folder_last(folders)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        super().__init__(self._process.stdin, self._process.stdout)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> int:
        return self._process.wait()


def _stack_depth() -> int:
    depth, frame = 1, sys._getframe().f_back
    while frame is not None:
        depth, frame = depth + 1, frame.f_back
    return depth


def _current_folder_last(folders: list[str]) -> list[str]:
    return sorted(folders, key=lambda folder: folder == os.getcwd())


def main() -> None:
    _serve(os.dup(0), os.dup(1), os.getppid(), None)


def _serve(requests_descriptor: int, replies_descriptor: int, parent: int, job: Job[*Arguments, Result] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _keep_only(requests_descriptor, replies_descriptor)
    watch = _Watch(parent)
    with open(requests_descriptor, "rb") as requests, open(replies_descriptor, "wb") as replies, tuned_for_bulk_work():
        while requests.peek(1):
            gc.freeze()
            message = pickle.load(requests)
            if not isinstance(message, list):
                job = message
                gc.unfreeze()
            elif job:
                for item in message:
                    watch.allow(job.cpu_seconds)
                    reply = attempt(job, item)
                    watch.allow(0)
                    replies.write(pickle.dumps(reply, pickle.HIGHEST_PROTOCOL))
                    replies.flush()
            if job is None or job.leaves_garbage or not isinstance(message, list):
                gc.collect()  # only what came since the last freeze is walked


def _keep_only(*descriptors: int) -> None:
    """Closes all other descriptors. The parent's stdout may carry a protocol, and its pipes must close with it."""
    null = os.open(os.devnull, os.O_RDWR)
    for standard in {0, 1, 2} - set(descriptors):
        os.dup2(null, standard)
    low, high = sorted(descriptors)
    for first, end in ((3, low), (max(3, low + 1), high), (max(3, high + 1), _MAX_INHERITED_DESCRIPTORS)):
        os.closerange(first, end)
    # The parent's streams are kept alive, since freeing one would flush it into a descriptor that is no longer its.
    _inherited.extend((sys.stdout, sys.stderr))
    sys.stdout = sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8")


class _Watch:
    """Ends the process when its item stalls or its parent is gone. It counts CPU time, so load changes no result."""

    thread: int | None = None
    """The id of the watching thread, in a process that is a worker."""

    def __init__(self, parent: int) -> None:
        self._deadline = float("inf")
        self._parent = parent
        if _HAS_CPU_TIMER:
            signal.signal(signal.SIGPROF, signal.SIG_DFL)  # a profiler in the parent may have taken it
        watcher = threading.Thread(target=self._watch, daemon=True)
        watcher.start()
        _Watch.thread = watcher.ident

    def allow(self, cpu_seconds: float) -> None:
        """Sets the time that is left. Zero lifts the limit.

        A parser that stalls in C holds the interpreter's lock, so no thread of ours would run to end it. The kernel's
        timer needs none. Windows has no such timer.
        """
        if _HAS_CPU_TIMER:
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        else:
            self._deadline = time.process_time() + cpu_seconds if cpu_seconds else float("inf")

    def _watch(self) -> None:
        while os.getppid() == self._parent and time.process_time() < self._deadline:
            time.sleep(_WATCH_SECONDS)
        os._exit(STALLED)
