"""Sets the working tree beside an earlier commit."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from functools import cache

from callsite.api.session import Session
from callsite.checks.findings import misfit_calls
from callsite.query.diff_impact import Diff
from callsite.query.nodes import Node
from callsite.schema.refusals import Refusal
from callsite.workspace.git import GitFailed, run_git
from callsite.workspace.revision import commit_of


def start_of(root: str, written: str) -> str:
    """The commit to compare with. As in `git diff`, `main...` is where this branch left `main`."""
    start, dots, end = written.partition("..." if "..." in written else "..")
    if end not in ("", "HEAD"):
        message = f'a diff ends at the working tree, not at "{end}". Check that out, and give "{start}{dots}"'
        raise Refusal("invalid_argument", message)
    commit = commit_of(root, start)
    try:
        return run_git(root, "merge-base", commit, "HEAD").decode().strip() if dots == "..." else commit
    except GitFailed:
        raise Refusal("unknown_revision", f'HEAD shares no history with "{start}". In CI, fetch enough of it') from None


def differing_paths(earlier: Session, session: Session) -> list[str]:
    @cache
    def is_in_submodule(path: str) -> bool:
        """A commit does not hold the files of its submodules, so they would all look new."""
        folder = path.rpartition("/")[0]
        return bool(folder) and (os.path.lexists(os.path.join(session.root, folder, ".git")) or is_in_submodule(folder))

    old, new = earlier.reads.digests(), session.reads.digests()
    return [path for path in old.keys() | new.keys() if old.get(path) != new.get(path) and not is_in_submodule(path)]


def diff_since(session: Session, earlier: Session, place: Node) -> Diff:
    paths = differing_paths(earlier, session)
    wanted = [path for path in paths if not place.path or f"{path}/".startswith(f"{place.path}/")]
    return Diff(earlier.reads, session.reads, wanted)


def misfits(session: Session, targets: Collection[int]) -> Iterator[tuple[str, int, int, str]]:
    for found in misfit_calls(session.connection, lambda path: session.reads.lines(path) or (), targets):
        yield found.path, found.line, found.column, found.message
