"""First builds of whole repositories on other machines: the files go there, and the index file comes back."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from tempfile import TemporaryDirectory

from callsite.index.access import IndexAccess
from callsite.index.door import Index
from callsite.index.pipeline import Sync
from callsite.index.progress import SyncReport, silence
from callsite.store import state
from callsite.store.drafts import copy_index, new_index
from callsite.workers.executor import tuned_for_bulk_work
from callsite.workers.processes import Processes
from callsite.workspace.source import Scan, Source
from callsite.workspace.text import Unreadable

Task = tuple[IndexAccess, tuple[bytes]]
"""The index to build, and the argument of its build: the pickled files."""
Built = tuple[bytes, SyncReport]
Map = Callable[[Callable[[bytes], Built], Iterable[Task]], Iterator[tuple[IndexAccess, Built]]]
"""`workers.cluster.Cluster.map`, with the types that a remote build uses."""


def build_remotely(run: Map, indexes: Sequence[Index]) -> Iterator[SyncReport]:
    for access, (data, report) in run(_build, map(_task, indexes)):
        with TemporaryDirectory() as folder, access.lock():
            with open(built := os.path.join(folder, "built.db"), "wb") as file:
                file.write(data)
            copy_index(built, access.location, *access.identity())
        yield report


def _task(index: Index) -> Task:
    access = IndexAccess(index)
    scan = access.source.scan(None)
    assert scan
    return access, (pickle.dumps((scan, _Carried(access.source, scan.suspects))),)


def _build(packed: bytes) -> Built:
    scan: Scan
    scan, source = pickle.loads(packed)
    with TemporaryDirectory() as folder, tuned_for_bulk_work():
        with new_index(location := os.path.join(folder, "built.db"), "") as db:
            report = Sync(db, source, Processes(1), silence, is_first=True).run(scan)
            state.save_source_memory(db, scan.memory)
        with open(location, "rb") as file:
            return file.read(), report


class _Carried(Source):
    """A source that can be sent to another machine. It holds each file's bytes, or why it could not be read."""

    def __init__(self, source: Source, paths: Sequence[str]) -> None:
        self._files: dict[str, bytes | str] = {}
        for path in paths:
            try:
                self._files[path] = source.read(path)
            except Unreadable as unreadable:
                self._files[path] = str(unreadable)

    def read(self, path: str) -> bytes:
        if isinstance(found := self._files[path], str):
            raise Unreadable(found)
        return found
