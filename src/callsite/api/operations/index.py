"""`callsite index`."""

from __future__ import annotations

from callsite.api.declaration import Argument, operation
from callsite.api.rendering import counted
from callsite.frontends.consulting import CHOICES, consult
from callsite.sync.stratum import CALL_GRAPH
from callsite.workspace.options import CAPTURES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.api.session import Session
    from callsite.query.results import Indexed


def _text(answer: Indexed) -> Iterator[str]:
    work = [f"{answer[what]} {what}" for what in ("changed", "removed", "resolved") if answer[what]]
    yield f"{counted(answer['files'], 'file')}: {', '.join(work) or 'up to date'}, in {answer['seconds']:.2f} s"
    for frontend in answer["frontends"]:
        yield f"{frontend['tool']}: {counted(frontend['sites'], 'site')} in {counted(frontend['files'], 'file')}"
    if answer["enriched"]:
        yield f"document provider: {counted(answer['enriched'], 'document')}"


@operation(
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
    },
    text=_text,
    writes=True,
    scope=(),
)
def index(
    session: Session,
    *,
    full: bool = False,
    capture: Sequence[str] = (),
    frontend: str | None = None,
    scip: Sequence[str] = (),
    document_provider: str | None = None,
) -> Indexed:
    """Bring the index up to date. Every question does so by itself, so this is only needed to do it ahead of time."""
    captures = [name for name in capture if name != "none"] if capture else None
    report = session.index.update(full=full, capture=captures, strata=[*CALL_GRAPH, "flow"])
    consulted = consult(session.index, frontend, scip, full=full, warn=session.warn)
    enriched = 0
    if document_provider is not None:
        from callsite.notes.provider import enrich

        enriched = enrich(session.index, document_provider, session.warn)
    return {
        "files": report.files,
        "changed": len(report.changed),
        "removed": len(report.removed),
        "resolved": len(report.resolved),
        "seconds": round(report.seconds, 3),
        "frontends": consulted,
        "enriched": enriched,
    }
