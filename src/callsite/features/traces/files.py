"""Traces as they are kept: one JSON Lines file for each workload, outside the index."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from callsite.features.traces.anchors import Anchor, FileAt
from callsite.features.traces.stratum import TRACES_FOLDER
from callsite.schema.refusals import Refusal
from callsite.workspace.destination import Destination, inside

FORMAT = "callsite-trace"
FORMAT_VERSION = 1
MAX_NAME_CHARS = 200
MAX_NUMBER = 10**15


class Call(NamedTuple):
    """One site and one callee."""

    caller: Anchor
    offset: int
    """The site's line, among the caller's own lines that are not blank, from 0."""
    column: int
    name: str
    """The token there. Empty where nothing names the callee, as in `handlers[kind]()`."""
    callee: Anchor

    def is_current(self, file_at: FileAt) -> bool:
        """Whether neither end has changed since the call was seen."""
        return all((file := file_at(end.path)) is not None and file.holds(end) for end in (self.caller, self.callee))

    def to_record(self, count: int) -> dict[str, Any]:
        site = {"offset": self.offset, "column": self.column, "name": self.name}
        return {"caller": self.caller._asdict(), "site": site, "callee": self.callee._asdict(), "count": count}


class Trace(NamedTuple):
    file: str
    workload: str
    recorded_at: str
    calls: Mapping[Call, int]
    problem: str | None = None
    """Why it cannot be used."""


def parse_call(text: str) -> tuple[Call, int]:
    """Reads a record that `Call.to_record` wrote, or raises `ValueError`. Fields of later releases are ignored."""
    try:
        record = json.loads(text)
        caller, callee = (Anchor(*(record[end][name] for name in Anchor._fields)) for end in ("caller", "callee"))
        site, count = record["site"], record["count"]
        call = Call(caller, site["offset"], site["column"], site["name"], callee)
        "".join([*caller, *callee, call.name]).encode()
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("not a call") from error
    if not all(type(number) is int and 0 <= number <= MAX_NUMBER for number in (call.offset, call.column, count)):
        raise ValueError("not a call")
    return call, count


def checked_name(workload: str) -> str:
    if not workload.strip() or not workload.isprintable() or len(workload) > MAX_NAME_CHARS:
        raise Refusal("invalid_name", f"a workload's name is 1 to {MAX_NAME_CHARS} printable characters")
    return workload


def write_trace(root: str, workload: str, calls: Mapping[Call, int]) -> Trace:
    """Writes a trace, in place of any trace of the same workload."""
    recorded_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    header = {"format": FORMAT, "version": FORMAT_VERSION, "workload": workload, "recordedAt": recorded_at}
    records = [header, *(call.to_record(min(calls[call], MAX_NUMBER)) for call in sorted(calls))]
    stem = re.sub(r"[^a-z0-9]+", "-", workload.lower())[:40].strip("-") or "trace"
    file = f"{stem}-{blake2b(workload.encode(), digest_size=4).hexdigest()}.jsonl"
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    try:
        Destination(root, os.path.join(TRACES_FOLDER, file)).save(text.encode())
    except OSError as error:
        raise Refusal("io_error", f"cannot write to {TRACES_FOLDER}: {error.strerror}") from error
    return Trace(file, workload, recorded_at, calls)


def delete_trace(root: str, workload: str) -> list[Trace]:
    traces = list(read_traces(root))
    doomed = [trace for trace in traces if workload in (trace.workload, trace.file)]
    if not doomed:
        known = [{"selector": trace.workload} for trace in traces]
        raise Refusal("not_found", f'no trace is named "{workload}"' + (". These are:" if known else ""), known)
    for trace in doomed:
        Destination(root, os.path.join(TRACES_FOLDER, trace.file)).remove()
    return doomed


def read_traces(root: str) -> Iterator[Trace]:
    """Reads every trace. A file that cannot be used is given with its problem, and stops no other."""
    try:
        with os.scandir(inside(root, TRACES_FOLDER)) as entries:
            files = sorted(e.path for e in entries if e.name.endswith(".jsonl") and e.is_file(follow_symlinks=False))
    except (OSError, Refusal):
        return
    for location in files:
        file = os.path.basename(location)
        try:
            yield _read(location, file)
        except (OSError, ValueError, RecursionError) as error:
            yield Trace(file, file, "", {}, "damaged" if isinstance(error, json.JSONDecodeError) else str(error))


def _read(location: str, file: str) -> Trace:
    with open(location, encoding="utf-8-sig") as lines:
        header = json.loads(next(lines, ""))
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise ValueError("not a trace. To read another tool's calls, use record --import")
        if header.get("version") != FORMAT_VERSION:
            raise ValueError("written by a newer callsite")
        workload = str(header.get("workload") or file)
        if not workload.isprintable():
            raise ValueError("its workload's name is not printable")
        calls = dict(parse_call(line) for line in lines if line.strip())
    return Trace(file, workload, str(header.get("recordedAt", "")), calls)
