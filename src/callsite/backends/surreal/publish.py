"""`callsite publish`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, TypedDict

from callsite.backends.multirepo.members import check_name, members_of
from callsite.operations.declaration import SNAPSHOT, Argument, operation
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.text.lines import counted

if TYPE_CHECKING:
    from callsite.backends.surreal.connection import Store


class Sent(TypedDict):
    """`rows` is 0 where the store already had the snapshot."""

    repository: str
    snapshot: str
    revision: str | None
    rows: int
    seconds: float


class Publication(TypedDict):
    store: str
    results: list[Sent]


def _text(answer: Publication) -> Iterator[str]:
    for one in answer["results"]:
        work = f"{counted(one['rows'], 'row')} in {one['seconds']:.1f} s" if one["rows"] else "already there"
        yield f"{one['repository']}: snapshot {one['snapshot']}, {work}"


@operation(
    "publish",
    arguments={
        "url": Argument("surrealkv://FOLDER, or a server's ws:// or http:// address.", remote=False),
        "name": "The repository's name in the store. By default that of its folder.",
    },
    text=_text,
    writes=True,
    scope=(*SNAPSHOT, "workspace"),
)
def publish(session: Session, url: str, *, name: str | None = None) -> Publication:
    """Write the snapshot, with its source text, to a SurrealDB store. Questions then read it there with --store.

    A server's credentials come from CALLSITE_STORE_USER and CALLSITE_STORE_PASSWORD, or from CALLSITE_STORE_TOKEN.
    """
    from callsite.backends.surreal.connection import Store

    if "workspace" not in session.scope:
        roots = {check_name(name or os.path.basename(session.root)): session.root}
    elif name is None:
        roots = members_of(session.scope["workspace"])
    else:
        raise Refusal("invalid_argument", "the workspace file names its repositories, so --name has no use")
    results = []
    with Store(url, create=True) as store:
        for repository, root in roots.items():
            with closing(session.beside(root, session.scope.get("at"))) as member:
                results.append(_sent(store, member, repository))
        return {"store": store.url, "results": results}


def _sent(store: Store, session: Session, repository: str) -> Sent:
    from callsite.backends.surreal import publisher

    session.need(*session.wiring.strata.names())
    db, progress, began = session.connection, session.tree.progress, time.perf_counter()
    try:
        snapshot, rows = publisher.publish(store, db, session.index.synced_text(db), repository, progress)
    finally:
        progress("", 0, 0)
    seconds = round(time.perf_counter() - began, 3)
    return {
        "repository": repository,
        "snapshot": snapshot.id,
        "revision": snapshot.revision,
        "rows": rows,
        "seconds": seconds,
    }
