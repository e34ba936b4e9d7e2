"""`callsite impact`."""

from __future__ import annotations

from callsite.api.declaration import operation
from callsite.api.sectioning import Sections
from callsite.api.text.walks import impact_text
from callsite.query import walks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.query.results import Walk


@operation(
    text=impact_text,
    mcp="What may break if this changes: its users and theirs, through overrides, up to entry points and tests. "
    "One call replaces a chain of greps.",
)
def impact(
    session: Session,
    symbol: str,
    *,
    depth: int = 3,
    confidence: str = "import_resolved",
    limit: int | None = None,
    no_tests: bool = False,
) -> Walk:
    """Show what depends on a symbol, a file or a folder, step by step and through overrides."""
    session.need("entries")
    sections = Sections(session, "impact")
    subject = session.select(symbol)
    answer = walks.impact(session.reads, subject, depth=depth, floor=confidence, limit=limit, no_tests=no_tests)
    answer["sections"] = sections.of(subject)
    return answer
