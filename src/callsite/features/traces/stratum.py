"""The calls that recorded runs made, laid over the static rows."""

from __future__ import annotations

import os

from callsite.index.stratum import Stratum, StratumContext
from callsite.schema.tables import Column, Table

TRACES_FOLDER = os.path.join(".callsite", "traces")

CALLS = Table(
    "traced_call",
    Column("path", str),
    Column("callee_path", str),
    Column("workload", str),
    Column("call", str),
    indexes=["path", "callee_path"],
)


def _stamps(context: StratumContext) -> str | None:
    try:
        with os.scandir(os.path.join(context.root, TRACES_FOLDER)) as entries:
            found = [(entry.name, entry.stat(follow_symlinks=False)) for entry in entries]
    except OSError:
        return None
    return "\n".join(sorted(f"{name!a} {s.st_ino} {s.st_size} {s.st_mtime_ns}" for name, s in found)) or None


STRATUM = Stratum(needs=["late", "frontends"], tables=[CALLS], inputs=_stamps)
