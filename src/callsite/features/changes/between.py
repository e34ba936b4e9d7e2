"""`diff`: the symbols, signatures and dependencies that came and went between two snapshots."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TypedDict

from callsite.features.changes.results import Changed
from callsite.features.changes.symbols import Change, changed_row, changes_in, rebound
from callsite.graph.names import things
from callsite.graph.nodes import DEFAULT_FLOOR, USE_RELATIONS, Edge, reaches
from callsite.graph.reads import Reads
from callsite.graph.results import Unread
from callsite.graph.sites import cap
from callsite.graph.unread import absent_files


class ChangedDependency(TypedDict):
    """The file at `path` began or ceased to use `name`, a file or an `outside` package. `line` is its first use."""

    change: str
    path: str
    line: int
    name: str
    outside: bool


class Comparison(TypedDict):
    """The answer of `diff`. `after` is None for the working tree.

    `other_files` differ too, but are not code that the index reads. `unread` is the code that is not checked out.
    `filtered` are under a git filter, which is never run.
    """

    before: str
    after: str | None
    changes: list[Changed]
    dependencies: list[ChangedDependency]
    other_files: list[str]
    unread: list[Unread]
    filtered: list[str]
    total: int
    dependencies_total: int
    truncated: bool


def compared(
    before: Reads,
    after: Reads,
    paths: Collection[str],
    filtered: list[str],
    names: tuple[str, str | None],
    limit: int | None,
    no_tests: bool,
) -> Comparison:
    changes, other_files = changes_in(before, after, paths)
    touched = {*paths, *(one.site.path for one in rebound(before, after, changes))}
    changes += [part for change in changes for part in _parts(after if change.new else before, change)]
    changes = sorted((one for one in changes if not (no_tests and one.node.is_test)), key=lambda one: one.node.order)
    old, new = (_dependencies(reads, touched, no_tests) for reads in (before, after))
    dependencies = []
    for key in sorted(old.keys() ^ new.keys()):
        path, is_outside, name = key
        change = "added" if key in new else "removed"
        site = new[key] if key in new else old[key]
        dependencies.append(ChangedDependency(change=change, path=path, line=site.line, name=name, outside=is_outside))
    return {
        "before": names[0],
        "after": names[1],
        "changes": [changed_row(change) for change in changes[: cap(limit)]],
        "dependencies": dependencies[: cap(limit)],
        "other_files": other_files[: cap(limit)],
        "unread": absent_files(before, after),
        "filtered": filtered,
        "total": len(changes),
        "dependencies_total": len(dependencies),
        "truncated": max(len(changes), len(dependencies), len(other_files)) > cap(limit),
    }


def _parts(reads: Reads, change: Change) -> Iterator[Change]:
    """The symbols at the top level of a file that came or went."""
    if change.node.is_place and change.how in ("added", "removed"):
        for thing in things(node for node in reads.children([change.node.id]) if not node.is_anonymous):
            if thing[0].kind == "symbol":
                yield Change(change.how, thing if change.old else (), thing if change.new else ())


def _dependencies(reads: Reads, paths: Collection[str], no_tests: bool) -> dict[tuple[str, bool, str], Edge]:
    """Returns the first site of each dependency, keyed by the file, whether the target is outside, and its name."""
    users = [node.id for node in reads.objects_in(paths) if not (no_tests and node.is_test)]
    edges = [edge for edge in reads.relations_from(users, USE_RELATIONS) if reaches(edge.confidence, DEFAULT_FLOOR)]
    targets = reads.objects({edge.target for edge in edges})
    found: dict[tuple[str, bool, str], Edge] = {}
    for edge in sorted(edges, key=lambda edge: edge.site):
        target = targets[edge.target]
        if target.path != edge.path and not (target.is_builtin or edge.is_callback_to(target)):
            found.setdefault((edge.path, target.is_outside, target.path or target.package or target.name), edge)
    return found
