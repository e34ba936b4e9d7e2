"""`callsite import`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session


class Import(TypedDict):
    """The answer of `import`. `whole` says that the export had its undecided sites and its source text."""

    name: str
    revision: str | None
    counts: dict[str, int]
    whole: bool


def _text(answer: Import) -> Iterator[str]:
    counts = ", ".join(f"{answer['counts'].get(what, 0)} {what}" for what in ("files", "symbols", "relations"))
    yield f"Imported {counts}. Ask it with: --at {answer['name']}"
    if not answer["whole"]:
        yield "It was exported without --whole, so answers list its code files as unread in place of undecided sites"


@operation(
    "import",
    arguments={
        "file": Argument("What `callsite export --whole` wrote, plain or in gzip.", remote=False),
        "name": "What --at will call it. By default its commit, or else the file's name.",
    },
    text=_text,
    writes=True,
    scope=(),
)
def import_(session: Session, file: str, *, name: str | None = None) -> Import:
    """Load an exported graph as a snapshot, which questions then take with --at. The tree's own index stays."""
    from callsite.snapshots.importer import import_file

    name, snapshot, is_whole = import_file(session.tree, file, name)
    return {"name": name, "revision": snapshot.revision, "counts": snapshot.counts, "whole": is_whole}
