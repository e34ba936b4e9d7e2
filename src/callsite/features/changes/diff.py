"""`callsite diff`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from callsite.features.changes.between import Comparison, compared
from callsite.features.changes.text import filtered_note
from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session
from callsite.queries.baselines import baseline_session, differing_paths, filtered_paths, range_of
from callsite.snapshots.catalogue import snapshot_at
from callsite.text import parts
from callsite.text.lines import counted, place, table

_SIGNS = {"added": "+", "removed": "-"}


def _text(answer: Comparison) -> Iterator[str]:
    yield f"{counted(answer['total'], 'change')} from {answer['before']} to {answer['after'] or 'the working tree'}"
    for row in answer["changes"]:
        name = "" if row["qualifiedName"] == row["path"] else row["qualifiedName"]
        what = row["kind"] if row["change"] in _SIGNS else row["change"]
        yield from table([[_SIGNS.get(row["change"], "~"), place(row), name, what]])
        if row["change"] == "signature":
            yield from (f"      was  {row['oldSignature']}", f"      now  {row['signature']}")
    if total := answer["dependencies_total"]:
        yield counted(total, "dependency", "dependencies")
        yield from table([_SIGNS[row["change"]], place(row), "->", row["name"]] for row in answer["dependencies"])
    if answer["other_files"]:
        yield "Other files: " + ", ".join(answer["other_files"])
    yield from filtered_note(answer["filtered"])
    if unread := answer["unread"]:
        yield f"Not checked out, so not read: {parts.joined([file['path'] for file in unread])}"
    if answer["truncated"]:
        yield "Some are not listed (--limit raises the cap)"


@operation(
    "diff",
    arguments={
        "before": Argument("A commit, a range such as main..., or an imported snapshot.", metavar="REV1"),
        "after": Argument("Another. By default the working tree.", metavar="REV2"),
    },
    text=_text,
)
def diff(
    session: Session, before: str, after: str | None = None, *, limit: int | None = None, no_tests: bool = False
) -> Comparison:
    """Show the symbols, signatures and dependencies that came and went between two commits."""
    start, end = range_of(session.root, before, after) if ".." in before else (before, after)
    if end is None and snapshot_at(session.tree, start, session.warn).is_derived:
        earlier = baseline_session(session, start)
    else:
        earlier = session.beside(session.root, start)
    with closing(earlier) as old, closing(session.beside(session.root, end)) as new:
        paths = differing_paths(old, new)
        name = before.removesuffix(end) if end and after is None else before
        return compared(old.reads, new.reads, paths, filtered_paths(old), (name, end), limit, no_tests)
