"""Keeps the `structure` stratum up to date. Most edits change no link between files, and then nothing is clustered."""

from __future__ import annotations

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

from callsite.features.structure.communities import communities, name_of
from callsite.features.structure.processes import processes
from callsite.features.structure.sql import statement
from callsite.graph.sqlite_reads import SqliteReads
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution
from callsite.workspace.text import SourceText

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater

SUMMARY_STEPS = 4

Row = CodeObject | CodeRelation


def update(updater: StratumUpdater) -> None:
    updater.db.executemany(_sql("forget_links"), [(path,) for path in updater.resolved | updater.removed])
    updater.db.executemany(_sql("add_links"), [(path,) for path in updater.resolved])
    _write_differences(updater, [*_cluster_rows(updater), *_process_rows(updater)])


def _cluster_rows(updater: StratumUpdater) -> Iterator[Row]:
    for files in _communities(updater):
        name = name_of(files)
        cluster = CodeObject(f"cluster:{files[0]}", ObjectKind.CLUSTER, name, name, summary=f"{len(files)} files")
        yield cluster
        for order, path in enumerate(files):
            ends = object_id(file_key(path)), cluster.id
            yield CodeRelation(RelationKind.MEMBER_OF, *ends, Resolution.EXACT, Confidence.EXACT, path, order=order)


def _communities(updater: StratumUpdater) -> list[list[str]]:
    links = updater.db.execute(_sql("links")).fetchall()
    digest = sha256(repr(links).encode()).hexdigest()
    if kept := updater.db.execute(_sql("communities"), [digest]).fetchone():
        return list(json.loads(kept[0]))
    found = communities(links)
    updater.db.execute(_sql("forget_communities"))
    updater.db.execute(_sql("add_communities"), [digest, json.dumps(found)])
    return found


def _process_rows(updater: StratumUpdater) -> Iterator[Row]:
    updater.db.execute(_sql("forget_steps"))
    for found in processes(_reads(updater)):
        steps = list(found.steps())
        names = [step.reached.qualified_name for depth, step in steps if depth <= 2]
        shown = names[:SUMMARY_STEPS]
        if len(steps) > len(shown):
            shown.append("…")
        summary = ", ".join(shown)
        name = f"{found.entry.kind} {found.entry.qualified_name}"
        process = CodeObject(f"process:{found.entry.key}", ObjectKind.PROCESS, name, name, summary=summary)
        yield process
        first = found.entry.id, process.id, Resolution.EXACT, Confidence.EXACT
        yield CodeRelation(RelationKind.MEMBER_OF, *first, found.entry.path or None, order=0)
        for order, (_, step) in enumerate(steps, 1):
            edge = step.edge
            # A site is sure of the member that it names, and an override is one of several that may answer.
            resolution = Resolution.OVERLOAD if step.through else Resolution(edge.resolution or "")
            evidence = resolution, Confidence(edge.confidence or "")
            yield CodeRelation(
                RelationKind.MEMBER_OF, step.reached.id, process.id, *evidence,
                path=edge.path or None, line=edge.line or None, column=edge.column or None, order=order,
            )  # fmt: skip
        depths = [(process.id, order, depth) for order, (depth, _) in enumerate(steps, 1)]
        updater.db.executemany(_sql("add_step"), depths)


def _reads(updater: StratumUpdater) -> SqliteReads:
    return SqliteReads(lambda path: SourceText(updater.text(path) or ""), lambda *_: updater.db)


def _write_differences(updater: StratumUpdater, rows: list[Row]) -> None:
    """Replaces the stored rows of only those files whose rows have changed."""
    objects, memberships = updater.db.execute(_sql("objects")), updater.db.execute(_sql("memberships"))
    stored: set[Row] = {CodeObject(key, kind, name, name, summary=summary) for key, kind, name, summary in objects}
    stored.update(CodeRelation(*row)._replace(order=order) for *row, order in memberships)
    paths = {row.path for row in stored ^ set(rows)}
    updater.clear(paths)
    updater.add(row for row in rows if row.path in paths)


def _sql(name: str) -> str:
    return statement(name)
