"""`callsite trace`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, operation
from callsite.queries.walks import forward
from callsite.queries.walks.text import trace_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.queries.walks.results import Walk


@operation(
    "trace",
    text=trace_text,
    mcp="The tree of what a function or entry point (command:NAME, route:PATH) runs, through overrides. "
    "Saves reading file after file.",
    scope=ANYWHERE,
)
def trace(
    session: Session,
    symbol: str,
    *,
    depth: int = 5,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Walk:
    """Show what a symbol or an entry point runs, step by step and through overrides.

    The language's own built-in functions are left out; `callees` lists them.
    """
    session.need("requests")
    subject = session.select(symbol)
    session.warn_of_absent_code()
    return forward.trace(session.reads, subject, depth=depth, floor=confidence, limit=limit, no_tests=no_tests)
