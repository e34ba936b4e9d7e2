"""Runs frontends, or reads indexes that the user made, and keeps what they found."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from callsite.features.compilers.stratum import findings_file

if TYPE_CHECKING:
    from callsite.features.compilers import scip
    from callsite.features.compilers.findings import FileVerdicts
    from callsite.features.compilers.results import Consulted
    from callsite.index.door import Index

CHOICES = ("auto", "pyrefly", "scip-typescript", "none")
DEFAULT_TIMEOUT_S = 600

Warn = Callable[[str], None]


def consult(
    index: Index, frontend: str | None, scip_files: Sequence[str], *, full: bool, warn: Warn
) -> list[Consulted]:
    """Adds what these sources say to an index that is up to date. `full` first forgets what earlier ones said."""
    # Only the user's own settings can start a program, never the repository's.
    settings = index.settings().user.table("frontends").only("run", "timeout")
    chosen = frontend or settings.text("run", "none", CHOICES)
    if full or frontend == "none":
        from callsite.features.compilers.findings import forget

        forget(findings_file(index.root, index.settings()))
    if chosen == "none" and not scip_files:
        return []
    from callsite.features.compilers.scip import read_index

    sources = [(read_index(file), os.stat(file).st_mtime_ns) for file in scip_files]
    sources += _run(index, chosen, settings.number("timeout", DEFAULT_TIMEOUT_S), warn)
    return _keep(index, sources, warn) if sources else []


def _run(index: Index, chosen: str, timeout_s: float, warn: Warn) -> Iterator[tuple[scip.Index, int]]:
    from callsite.features.compilers.programs import FRONTENDS, FrontendFailed

    files = index.read(lambda db: [path for (path,) in db.execute("SELECT path FROM files WHERE NOT is_skipped")])
    for frontend in FRONTENDS:
        if chosen in ("auto", frontend.name) and frontend.sources(files):
            started_ns = time.time_ns()
            try:
                yield from ((found, started_ns) for found in frontend.run(index.root, sorted(files), timeout_s))
            except FrontendFailed as failure:
                warn(f"{frontend.name} {failure}. The static graph stands.")


def _keep(index: Index, sources: Sequence[tuple[scip.Index, int]], warn: Warn) -> list[Consulted]:
    from callsite.features.compilers import findings
    from callsite.features.compilers.matcher import Matcher

    fresh: dict[str, FileVerdicts] = {}
    with index.lock():
        with index.connect(sync=True) as db:
            for source, written_ns in sources:
                matcher = Matcher(db, index.root, source, written_ns)
                found = matcher.findings()
                fresh = {one.path: one for one in found} | fresh
                if stale := matcher.stale:
                    warn(f"{source.tool}'s index is out of date for {len(stale)} of its files, such as {stale[0]}.")
                elif not found:
                    warn(f"{source.tool}'s index has no file of this repository.")
        location = findings_file(index.root, index.settings())
        findings.store(location, [*(one for one in findings.load(location) if one.path not in fresh), *fresh.values()])
    query = "SELECT bound_by, count(DISTINCT path), count(*) FROM relations WHERE stratum = 'frontends' GROUP BY 1"
    counts = index.read(lambda db: db.execute(query).fetchall(), strata=["frontends"], sync=True)
    return [{"tool": tool, "files": files, "sites": sites} for tool, files, sites in counts]
