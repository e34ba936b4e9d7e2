"""Compares two sessions' snapshots, and finds the calls that no longer fit."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from callsite.features.changes.dependents import Diff
from callsite.graph.nodes import Node
from callsite.graph.reads import Reads
from callsite.operations.session import Session
from callsite.queries.baselines import differing_paths


def diff_since(session: Session, earlier: Session, place: Node) -> Diff:
    paths = differing_paths(earlier, session)
    wanted = [path for path in paths if not place.path or f"{path}/".startswith(f"{place.path}/")]

    def parameters(reads: Reads, function: Node) -> str | None:
        connection = (session if reads is after else earlier).connection
        row = connection.execute("SELECT parameters FROM objects WHERE id = ?", [function.id]).fetchone()
        return row[0] if row else None

    after = session.reads
    return Diff(earlier.reads, after, wanted, parameters)


def misfits(session: Session, targets: Collection[int]) -> Iterator[tuple[str, int, int, str]]:
    from callsite.features.checks.findings import misfit_calls

    for found in misfit_calls(session.connection, lambda path: session.reads.lines(path) or (), targets):
        yield found.path, found.line, found.column, found.message
