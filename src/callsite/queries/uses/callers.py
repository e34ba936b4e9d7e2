"""`callsite callers`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, operation
from callsite.queries.uses.query import uses
from callsite.queries.uses.text import callers_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.queries.uses.results import Uses


@operation(
    "callers",
    text=callers_text,
    mcp="Who calls or constructs this, through imports, aliases and overrides. Beats grep on common names: namesakes "
    "are counted apart and undecided sites are listed, so nothing is left to grep. Takes os.getenv, route:/x.",
    scope=ANYWHERE,
)
def callers(
    session: Session,
    symbol: str,
    *,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Uses:
    """List the sites that call or construct a symbol, and account for every other use of its name.

    Calls of a member that it overrides count, and so do the constructions that run a constructor and the reads of a
    property. For a route, or its handler, it lists the requests.
    """
    subject = session.select(symbol)
    return uses(session.reads, subject, calls_only=True, floor=confidence, limit=limit, no_tests=no_tests)
