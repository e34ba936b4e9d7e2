"""Sets the working tree, or a commit, beside an earlier commit."""

from __future__ import annotations

from callsite.index.door import Index
from callsite.languages.catalogue import shapes_the_graph
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.workspace.baseline import Baseline
from callsite.workspace.git import GitFailed, run_git
from callsite.workspace.options import IndexOptions
from callsite.workspace.revision import Revision, commit_of
from callsite.workspace.source import ABSENT, ABSENT_SUBMODULE

_BASELINE_LABEL = "commit:earlier"
"""No branch can have this name. One index serves every earlier commit, so the next costs only their difference."""


def baseline_session(session: Session, revision: str) -> Session:
    """A session on a commit, to compare the working tree with. The caller closes it."""
    options = IndexOptions(session.settings)
    source = Baseline(session.root, revision, options.include, options.exclude, shapes_the_graph)
    earlier = Session(session.root, wiring=session.wiring, warn=lambda _: None)
    earlier.tree = Index(
        session.root, strata=session.wiring.strata, source=source, label=_BASELINE_LABEL, progress=session.tree.progress
    )
    earlier.refresh()
    return earlier


def range_of(root: str, written: str, after: str | None = None) -> tuple[str, str | None]:
    """The commit that a comparison starts from, and the revision that it ends at, or None for the working tree.

    As in `git diff`, `main...` starts where the end left `main`. A range that ends at HEAD takes in the working tree.
    """
    start, dots, end = written.partition("..." if "..." in written else "..")
    if end and after is not None:
        raise Refusal("invalid_argument", f'"{written}" has an end already, so "{after}" is one revision too many')
    if end not in ("", "HEAD"):
        after = end
    commit = commit_of(root, (start or "HEAD") if dots else start)
    if dots != "...":
        return commit, after
    last = after or "HEAD"
    try:
        return run_git(root, "merge-base", commit, commit_of(root, last)).decode().strip(), after
    except GitFailed:
        message = f'{last} shares no history with "{start}". In CI, fetch enough of it'
        raise Refusal("unknown_revision", message) from None


def start_of(root: str, written: str) -> str:
    """The commit to compare the working tree with."""
    commit, end = range_of(root, written)
    if end is not None:
        advice = f'Check that out, and give "{written.removesuffix(end)}"'
        raise Refusal("invalid_argument", f'a diff ends at the working tree, not at "{end}". {advice}')
    return commit


def differing_paths(earlier: Session, session: Session) -> list[str]:
    """A submodule whose files one side lacks stands for all of them."""
    old, new = earlier.reads.digests(), session.reads.digests()
    absent = {path: why for side in (earlier, session) for path, why in side.reads.unread() if why in ABSENT}
    old_ids, new_ids = _object_ids(earlier, session)
    edited = earlier.index.source.edited if isinstance(earlier.index.source, Baseline) else set()
    submodules = tuple(f"{path}/" for path, reason in absent.items() if reason in ABSENT_SUBMODULE)

    def differs(path: str) -> bool:
        if path in old_ids and path in new_ids:
            return old_ids[path] != new_ids[path]
        if path not in old or path not in new or path in edited:
            return True
        return old[path] != new[path] and path not in absent

    return [path for path in old.keys() | new.keys() if differs(path) and not path.startswith(submodules)]


def _object_ids(earlier: Session, session: Session) -> tuple[dict[str, str], dict[str, str]]:
    """What git knows the files of each side as, which tells them apart even where they are not read."""
    before, after = earlier.index.source, session.index.source
    if isinstance(before, Baseline):
        return _ids_in(before), before.absent
    if isinstance(before, Revision) and isinstance(after, Revision):
        return _ids_in(before), _ids_in(after)
    return {}, {}


def _ids_in(revision: Revision) -> dict[str, str]:
    return {path: entry.object_id for path, entry in revision.files.items()}


def filtered_paths(earlier: Session) -> list[str]:
    """The files that were compared with what their git filter had made of them."""
    source = earlier.index.source
    return sorted(source.filtered) if isinstance(source, Baseline) else []
