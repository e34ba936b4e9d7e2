"""Turns a recorded run, or another tool's file, into a trace that is kept."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from callsite.features.traces.anchors import traced_files
from callsite.features.traces.files import MAX_NAME_CHARS, Call, Trace, write_trace
from callsite.features.traces.launcher import run_recorded
from callsite.features.traces.placement import Placer
from callsite.features.traces.sightings import Sighting
from callsite.schema.refusals import Refusal
from callsite.workspace.text import Unreadable, read_source

if TYPE_CHECKING:
    from callsite.index.door import Index

Warn = Callable[[str], None]
_STATIC_STRATA = ("late", "frontends")


def name_for(command: Sequence[str]) -> str:
    words = " ".join([os.path.basename(command[0]), *command[1:]]).split()
    return "".join(filter(str.isprintable, " ".join(words)))[:MAX_NAME_CHARS]


def record_trace(
    index: Index, command: Sequence[str], workload: str, stdout: int | None, warn: Warn
) -> tuple[int, Trace | None]:
    """The command's exit status, and its trace if it made any call within the project."""
    started_ns = time.time_ns()

    @cache
    def text_that_ran(path: str) -> str | None:
        try:
            was_edited = started_ns < os.stat(os.path.join(index.root, path)).st_mtime_ns <= time.time_ns()
        except OSError:
            return None
        return None if was_edited else _text(index.root, path)

    lines_of = cache(lambda path: (text_that_ran(path) or "").split("\n"))
    status, sightings = run_recorded(index.root, command, lines_of, stdout)
    if calls := _placed(index, sightings, text_that_ran):
        return status, write_trace(index.root, workload, calls)
    warn(
        "no call between functions of this project was seen, so no trace was kept. The command must run Python 3.8 or "
        "later, without -I, -E or -S, on the files under the root and not on an installed copy."
    )
    return status, None


def import_trace(index: Index, file: str, workload: str, warn: Warn) -> Trace:
    from callsite.features.traces.profiles import imported

    sightings = imported(file, index.root)
    calls = _placed(index, sightings, lambda path: _text(index.root, path))
    if not calls:
        raise Refusal(
            "invalid_file", f"{file} has no call between functions of this project. Are its paths under the root?"
        )
    if (lost := sum(sighting.times for sighting in sightings) - calls.total()) > 0:
        warn(f"{lost} of the calls in {file} could not be tied to a site and a function of this project.")
    return write_trace(index.root, workload, calls)


def lapsed_counts(index: Index, traces: Sequence[Trace]) -> list[int]:
    with index.connect(sync=True) as db:
        file_at = traced_files(db, lambda path: _text(index.root, path))
        return [sum(not call.is_current(file_at) for call in trace.calls) for trace in traces]


def _placed(index: Index, sightings: list[Sighting], text_of: Callable[[str], str | None]) -> Counter[Call]:
    if not sightings:
        return Counter()
    return index.read(lambda db: Placer(traced_files(db, text_of)).calls(sightings), strata=_STATIC_STRATA, sync=True)


def _text(root: str, path: str) -> str | None:
    try:
        return read_source(root, path).text
    except Unreadable:
        return None
