"""`callsite path`."""

from __future__ import annotations

from callsite.api.declaration import ANYWHERE, Argument, operation
from callsite.api.text.walks import path_text
from callsite.queries.walks import query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.query.results import Paths


@operation(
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
    session.need("entries")
    ends = session.select(start), session.select(end)
    session.warn_of_absent_code()
    return query.paths(session.reads, *ends, depth=depth, floor=confidence, limit=limit, no_tests=no_tests)
