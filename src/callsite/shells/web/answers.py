"""`/api/NAME`: each operation that changes nothing, with its arguments in the query, and `source`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from callsite.api.registry import all_operations
from callsite.operations.declaration import Operation, Parameter
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.web.highlights import highlighted

Query = Mapping[str, list[str]]
OWN_ROUTES = {"about": (), "source": ("path",)}
_STREAMS = ("export",)


def offered() -> dict[str, Operation]:
    return {one.name: one for one in all_operations() if not one.writes and one.name not in _STREAMS}


def answer(session: Session, name: str, query: Query) -> dict[str, Any]:
    """Answers one request. `result` is what `--json` prints, and an answer that is a graph also has a `diagram`."""
    if name == "about":
        return {"result": {"name": os.path.basename(session.root), "scope": session.scope}}
    if name == "source":
        return {"result": session.answer(lambda: _source(session, query.get("path", [""])[0]))}
    if (operation := offered().get(name)) is None:
        raise Refusal("not_found", f'there is no read-only operation "{name}"')
    parameters = {one.public_name: one for one in operation.parameters if one.remote}
    for unknown in query.keys() - parameters.keys():
        raise Refusal("invalid_argument", f"{name} takes no {unknown!r}. It takes: {', '.join(parameters)}")
    result = session.run(operation, {parameters[key].name: _value(parameters[key], query[key]) for key in query})
    diagram_of = session.wiring.all_diagrams().get(name)
    if diagram_of is None:
        return {"result": result}
    drawn = diagram_of(result)
    return {
        "result": result,
        "diagram": {"boxes": [*drawn.boxes.values()], "arrows": drawn.arrows, "remarks": drawn.remarks},
    }


def warm_up(session: Session) -> None:
    """Builds what the first keystroke would wait for."""
    try:
        session.need("entries", "notes", "structure")
        answer(session, "search", {"text": ["main"]})
    except Refusal:
        return  # the page meets it again, and shows it


def _value(parameter: Parameter, texts: list[str]) -> object:
    try:
        values = [text not in ("0", "false") if parameter.type is bool else parameter.type(text) for text in texts]
    except ValueError:
        raise Refusal("invalid_argument", f"{parameter.public_name} must be a number") from None
    return values if parameter.many else values[-1]


def _source(session: Session, path: str) -> dict[str, Any]:
    is_indexed = any(node.is_place for node in session.reads.objects_in([path]))
    if (lines := session.reads.lines(path) if is_indexed else None) is None:
        raise Refusal("not_found", f"{path} is not a file whose text the index has")
    return {"path": path, "lines": highlighted(path, "\n".join(lines))}
