"""`callsite export`."""

from __future__ import annotations

import json

from callsite.api.declaration import operation
from callsite.sync.stratum import all_strata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from callsite.api.session import Session


def _jsonl(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    # In ASCII, so that no reader takes a character inside a record for the end of a line.
    return map(json.JSONEncoder(separators=(",", ":")).encode, records)


@operation(text=_jsonl, formats={"jsonl": _jsonl})
def export(session: Session) -> Iterator[dict[str, Any]]:
    """Print the whole graph, one record a line and in a stable order: the snapshot, its objects and its relations."""
    from callsite.store.export import json_records

    session.need(*(name for name in all_strata() if name != "search"))
    return json_records(session.connection)
