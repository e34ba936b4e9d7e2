"""`callsite path`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.queries.walks import forward
from callsite.queries.walks.text import path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.queries.walks.results import Paths


@operation(
    "path",
    arguments={
        "start": Argument("Where the chain starts.", metavar="FROM"),
        "end": Argument("Where it ends.", metavar="TO"),
        "limit": Argument("The most chains to list.", minimum=1),
    },
    text=path_text,
    mcp="How one symbol comes to run another: the shortest chains of calls, with each site. Grep cannot answer this.",
    scope=ANYWHERE,
)
def path(
    session: Session,
    start: str,
    end: str,
    *,
    depth: int = 15,
    confidence: str = "import_resolved",
    limit: int = 3,
    no_tests: bool = False,
) -> Paths:
    """Find the shortest chains of calls from one selector to another, with the site of each step."""
    session.need("requests")
    ends = session.select(start), session.select(end)
    session.warn_of_absent_code()
    return forward.paths(session.reads, *ends, depth=depth, floor=confidence, limit=limit, no_tests=no_tests)
