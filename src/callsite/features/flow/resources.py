"""`callsite resources`."""

from __future__ import annotations

from callsite.features.flow import query
from callsite.features.flow.searches import captured_rows
from callsite.features.flow.text import resources_text
from callsite.operations.declaration import SNAPSHOT, Argument, operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.features.flow.results import Resources
    from callsite.operations.session import Session


@operation(
    "resources",
    arguments={
        "pattern": "Only these resources: ENV::*, FILE::*.log, or a name.",
        "limit": Argument("The most readers, and writers, to list of each.", minimum=1),
    },
    text=resources_text,
    mcp="Which code reads or writes an environment variable, file, URL, database or stream, also through handles "
    "and helpers that grep misses.",
    scope=SNAPSHOT,
)
def resources(session: Session, pattern: str = "*", *, limit: int = 50, no_tests: bool = False) -> Resources:
    """List the environment variables, files, endpoints, databases, sockets and streams, with their readers and writers.

    It needs `callsite index --capture io`.
    """
    rows = captured_rows(session)
    accesses = [access for access in rows.accesses() if not (no_tests and access[-1])]
    wanted = query.pattern_of(pattern) or f"*::{pattern.strip()}"
    session.warn_of_absent_code()
    return query.listing(session.reads, wanted, accesses, rows.uncovered(), limit)
