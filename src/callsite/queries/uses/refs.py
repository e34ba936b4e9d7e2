"""`callsite refs`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, operation
from callsite.operations.sections import Sections
from callsite.queries.uses.query import uses
from callsite.queries.uses.text import refs_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.operations.session import Session
    from callsite.queries.uses.results import Uses


@operation(
    "refs",
    text=refs_text,
    mcp="Every use of a symbol: calls, reads, writes, types, imports. Use instead of grep before a rename or removal, "
    "and for fields and variables.",
    scope=ANYWHERE,
)
def refs(
    session: Session,
    symbol: str,
    *,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Uses:
    """List every use of a symbol: calls, reads, writes, annotations, imports and subclasses.

    For a file or a folder, these are the uses from outside it of all that it holds.
    """
    sections = Sections(session, "refs")
    subject = session.select(symbol)
    answer = uses(session.reads, subject, calls_only=False, floor=confidence, limit=limit, no_tests=no_tests)
    answer["sections"] = sections.of(subject)
    return answer
