"""`callsite snapshots`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.text.lines import counted, table

MIN_PREFIX_CHARS = 4


class Snapshot(TypedDict):
    """One listed snapshot. `kind` is `commit`, `imported`, `published` or `unfinished`. `name` is what `--at` takes."""

    name: str
    kind: str
    repository: str | None
    revision: str | None
    time: str
    files: int
    bytes: int | None


class Snapshots(TypedDict):
    results: list[Snapshot]
    removed: list[Snapshot]


Removable = tuple[Snapshot, Callable[[], None]]


def _text(answer: Snapshots) -> Iterator[str]:
    if answer["removed"]:
        yield f"Deleted {counted(len(answer['removed']), 'snapshot')}"
    yield counted(len(answer["results"]), "snapshot")
    yield from table(map(_cells, answer["results"]))


def _cells(row: Snapshot) -> list[str | None]:
    revision = row["revision"] if row["revision"] != row["name"] else None
    size = row["bytes"] and f"{row['bytes'] / 1e6:.1f} MB"
    return [
        row["name"],
        row["kind"],
        revision and revision[:12],
        row["time"],
        counted(row["files"], "file"),
        size or None,
    ]


@operation(
    "snapshots",
    arguments={
        "prune": "Delete all but the newest, in a store those of each repository, and what a publish left unfinished.",
        "keep": "How many --prune keeps.",
        "delete": Argument("Delete this one.", metavar="NAME"),
    },
    text=_text,
    writes=True,
    scope=("store",),
)
def snapshots(session: Session, *, prune: bool = False, keep: int = 1, delete: Sequence[str] = ()) -> Snapshots:
    """List or prune the snapshots of commits and the imported ones, or with --store the published ones."""
    if "store" not in session.scope:
        return _pruned(_local(session), keep if prune else None, delete)
    from callsite.backends.surreal import catalogue
    from callsite.backends.surreal.connection import Store

    with Store(session.scope["store"]) as store:
        found: list[Removable] = []
        for one in catalogue.published(store):
            if one.status == "ready" or not prune or catalogue.is_abandoned(store, one):
                kind = "published" if one.status == "ready" else "unfinished"
                about = Snapshot(
                    name=one.id, kind=kind, repository=one.repository, revision=one.revision,
                    time=(one.published_at or "")[:19] + "Z", files=one.counts["files"], bytes=None,
                )  # fmt: skip
                found.append((about, partial(catalogue.delete, store, one.id)))
        return _pruned(found, keep if prune else None, delete)


def _local(session: Session) -> list[Removable]:
    from callsite.snapshots.catalogue import delete, kept_snapshots

    return [
        (
            Snapshot(
                name=one.name, kind="imported" if one.is_imported else "commit", repository=None,
                revision=one.revision, time=one.indexed_at, files=one.files, bytes=os.path.getsize(one.location),
            ),
            partial(delete, session.tree, one),
        )
        for one in kept_snapshots(session.tree, session.warn)
    ]  # fmt: skip


def _pruned(found: list[Removable], keep: int | None, names: Sequence[str]) -> Snapshots:
    """Deletes the named snapshots and those past `keep`.

    `found` has the newest first. All names are checked before anything is deleted.
    """
    doomed = {_named([row["name"] for row, _ in found], name) for name in names}
    answer: Snapshots = {"results": [], "removed": []}
    seen: Counter[str | None] = Counter()
    for row, remove in found:
        is_kept = row["name"] not in doomed and not (keep is not None and row["kind"] == "unfinished")
        seen[row["repository"]] += is_kept
        if is_kept and (keep is None or seen[row["repository"]] <= keep):
            answer["results"].append(row)
        else:
            remove()
            answer["removed"].append(row)
    return answer


def _named(known: list[str], name: str) -> str:
    fitting = {name} & {*known} or {one for one in known if one.startswith(name) and len(name) >= MIN_PREFIX_CHARS}
    if len(fitting) != 1:
        message = f'"{name}" names {counted(len(fitting), "snapshot")}. `callsite snapshots` lists them'
        raise Refusal("not_found", message, [{"selector": one} for one in sorted(fitting)])
    return fitting.pop()
