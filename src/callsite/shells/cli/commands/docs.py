"""`callsite docs`."""

from __future__ import annotations

import os
from typing import Any, TypedDict

from callsite.api.registry import operation_named
from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.workspace.destination import Destination

PAGE = "architecture.md"


class Written(TypedDict):
    path: str


@operation(
    "docs",
    arguments={"out": Argument(f"A Markdown file, or a folder for {PAGE}.")},
    text=lambda answer: f"Wrote {answer['path']}",
    writes=True,
)
def docs(session: Session, out: str) -> Written:
    """Write an architecture guide: clusters, entry points and what they run, resources and decisions, with diagrams.

    It replaces only a file that it wrote itself.
    """
    from callsite.shells.guide.page import MARK, Guide

    def ask(name: str, **arguments: object) -> Any:
        found = operation_named(name)
        assert found
        return found.function(session, **found.checked(arguments))

    path = out if out.lower().endswith(".md") else os.path.join(out, PAGE)
    page = Destination.named_by_user(session.root, path)
    location = page.location
    if os.path.exists(location):
        with open(location, "rb") as file:
            if (start := file.read(2 * len(MARK))).strip() and MARK.encode() not in start:
                raise Refusal("already_exists", f"{path} was not written by `callsite docs`, so it stays. Name another")
    to_root = os.path.relpath(session.root, os.path.dirname(location)).replace(os.sep, "/")
    page.save(Guide(ask, os.path.basename(session.root), to_root).text().encode(errors="backslashreplace"))
    return {"path": path}
