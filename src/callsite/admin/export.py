"""`callsite export`."""

from __future__ import annotations

import json

from callsite.operations.declaration import SNAPSHOT, operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from callsite.operations.session import Session


def _jsonl(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    # In ASCII, so that no reader takes a character inside a record for the end of a line.
    return map(json.JSONEncoder(separators=(",", ":")).encode, records)


@operation(
    "export",
    arguments={"whole": "Add the undecided sites, the strings and the source text, for `callsite import`."},
    text=_jsonl,
    formats={"jsonl": _jsonl},
    scope=SNAPSHOT,
)
def export(session: Session, *, whole: bool = False) -> Iterator[dict[str, Any]]:
    """Print the whole graph, one record a line and in a stable order: the snapshot, its objects and its relations."""
    from callsite.store.export import json_records

    session.need(*(name for name in session.wiring.strata.names() if name != "search"))
    return json_records(session.connection, session.index.synced_text(session.connection) if whole else None)
