"""`export --format graphml`: the whole graph for Gephi, yEd, Cytoscape or NetworkX, written as it is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

_ELEMENTS = {"snapshot": "graph", "object": "node", "relation": "edge"}
_TYPES: dict[type, str] = {int: "long", bool: "boolean"}
_STRUCTURAL = ("record", "id", "snapshotId", "in", "out")
_ESCAPED = r"[&<>\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def _graphml(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield from _keys()
    yield '<graph edgedefault="directed">'
    for record in (record for record in records if record["record"] in _ELEMENTS):
        element = _ELEMENTS[record["record"]]
        fields = ((name, value) for name, value in record.items() if name not in _STRUCTURAL)
        data = "".join(f'<data key="{element}.{name}">{_text(value)}</data>' for name, value in fields)
        ends = f' source="{record["in"]}" target="{record["out"]}"' if element == "edge" else ""
        yield data if element == "graph" else f'<{element} id="{record["id"]}"{ends}>{data}</{element}>'
    yield "</graph>\n</graphml>"


def _keys() -> Iterator[str]:
    from callsite.schema.fields import RECORD_TYPES, fields_of

    for record, element in _ELEMENTS.items():
        for field in fields_of(RECORD_TYPES[record]):
            if (name := field.json_name) not in _STRUCTURAL:
                holds = "string" if field.is_id else _TYPES.get(field.holds, "string")
                yield f'<key id="{element}.{name}" for="{element}" attr.name="{name}" attr.type="{holds}"/>'


def _text(value: object) -> str:
    """Writes a value as XML text. Lists and maps become JSON, and control characters are replaced."""
    if not isinstance(value, str):
        import json

        value = json.dumps(value, ensure_ascii=False)
    return re.sub(_ESCAPED, lambda found: _ENTITIES.get(found[0], "\ufffd"), value)


RENDERERS = {"export": _graphml}
