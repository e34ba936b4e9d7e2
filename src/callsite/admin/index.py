"""`callsite index`."""

from __future__ import annotations

import os
import time

from callsite.admin.failures import summarised, warn_of
from callsite.features.compilers.runs import CHOICES, consult
from callsite.features.flow.failures import flow_failures
from callsite.index.stratum import CALL_GRAPH
from callsite.operations.declaration import Argument, operation
from callsite.schema.refusals import Refusal
from callsite.store.status import FailedFile, failed_files
from callsite.text.lines import counted
from callsite.workspace.options import CAPTURES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.admin.results import Indexed
    from callsite.index.door import Index
    from callsite.index.progress import SyncReport
    from callsite.operations.session import Session


def _text(answer: Indexed) -> Iterator[str]:
    work = [f"{answer[what]} {what}" for what in ("changed", "removed", "resolved") if answer[what]]
    failed = sum(failure["files"] for failure in answer["failures"])
    outcome = ", ".join(work or ["up to date"]) + (f", {counted(failed, 'failure')}" if failed else "")
    yield f"{counted(answer['files'], 'file')}: {outcome}, in {answer['seconds']:.2f} s"
    for frontend in answer["frontends"]:
        yield f"{frontend['tool']}: {counted(frontend['sites'], 'site')} in {counted(frontend['files'], 'file')}"
    if answer["enriched"]:
        yield f"document provider: {counted(answer['enriched'], 'document')}"


@operation(
    "index",
    arguments={
        "full": "Start from nothing.",
        "capture": Argument(
            "Also record value flow (io), now and in later syncs; none turns that off.",
            metavar="WHAT",
            choices=(*CAPTURES, "none"),
        ),
        "frontend": Argument(
            "Also ask the compilers that are installed; none forgets what they said.",
            metavar="WHICH",
            choices=CHOICES,
            remote=False,
        ),
        "document_provider": Argument(
            "Give each new document to this command, such as your agent's, for sections, references and summaries.",
            metavar="COMMAND",
            remote=False,
        ),
        "scip": Argument("Also read this SCIP index.", metavar="FILE", remote=False),
        "engine": Argument("Where files are parsed and resolved.", choices=("local", "dask"), remote=False),
        "scheduler": Argument("The Dask cluster. By default one is started here.", metavar="ADDRESS", remote=False),
    },
    text=_text,
    writes=True,
    scope=("at", "workspace"),
)
def index(
    session: Session,
    *,
    full: bool = False,
    capture: Sequence[str] = (),
    frontend: str | None = None,
    scip: Sequence[str] = (),
    document_provider: str | None = None,
    engine: str = "local",
    scheduler: str | None = None,
) -> Indexed:
    """Bring the index up to date. Every question does so by itself, so this is only needed to do it ahead of time."""
    if session.scope and (frontend or scip or document_provider):
        raise Refusal(
            "invalid_argument", "frontends and providers work on one working tree, without --at or --workspace"
        )
    if scheduler is not None and engine != "dask":
        raise Refusal("invalid_argument", "--scheduler needs --engine dask")
    began = time.perf_counter()
    captures = [name for name in capture if name != "none"] if capture else None
    indexes = _indexes(session)
    if engine == "dask":
        reports = _on_cluster(indexes, scheduler, full, captures)
    else:
        reports = [_update(one, full, captures) for one in indexes]
    if "workspace" in session.scope:
        from callsite.backends.multirepo.sessions import linked_indexes

        for linked in linked_indexes(session):
            _update(linked, full, None)
    seconds = time.perf_counter() - began
    consulted = [] if session.scope else consult(session.index, frontend, scip, full=full, warn=session.warn)
    enriched = 0
    if document_provider is not None:
        from callsite.features.notes.provider import enrich

        enriched = enrich(session.index, document_provider, session.warn)
    failures = summarised(file for one in indexes for file in _failed(one))
    warn_of(failures, session.warn)
    return {
        "files": sum(report.files for report in reports),
        "changed": sum(len(report.changed) for report in reports),
        "removed": sum(len(report.removed) for report in reports),
        "resolved": sum(len(report.resolved) for report in reports),
        "seconds": round(seconds, 3),
        "frontends": consulted,
        "enriched": enriched,
        "failures": failures,
    }


def _failed(index: Index) -> list[FailedFile]:
    has_flow = "io" in index.captures()
    return index.read(lambda db: failed_files(db) + (flow_failures(db) if has_flow else []), sync=False)


def _update(index: Index, full: bool, captures: list[str] | None) -> SyncReport:
    """Syncs the index. Value flow is the only stratum that is updated now: the others wait for their first reader."""
    has_flow = captures or index.captures()
    return index.update(full=full, capture=captures, strata=(*CALL_GRAPH, "flow") if has_flow else ())


def _indexes(session: Session) -> list[Index]:
    if "workspace" in session.scope:
        from callsite.backends.multirepo.members import members_of

        return [session.beside(root).tree for root in members_of(session.scope["workspace"]).values()]
    if "at" in session.scope:
        from callsite.snapshots.catalogue import commit_index

        return [commit_index(session.tree, session.scope["at"])]
    return [session.tree]


def _on_cluster(
    indexes: list[Index], scheduler: str | None, full: bool, captures: list[str] | None
) -> list[SyncReport]:
    """Indexes on a Dask cluster. One repository is sent in batches of files.

    Of several repositories, each that has no index yet is sent whole.
    """
    from callsite.index.remote_builds import build_remotely
    from callsite.workers.cluster import Cluster

    whole = [one for one in indexes if len(indexes) > 1 and (full or not os.path.exists(one.path()))]
    with Cluster(scheduler) as cluster:
        reports = list(build_remotely(cluster.map, whole))
        for one in indexes:
            one.executor = cluster
            try:
                reports.append(_update(one, full and one not in whole, captures))
            finally:
                one.executor = None
    return reports
