"""`callsite diff`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from callsite.api.comparing import differing_paths
from callsite.api.declaration import Argument, operation
from callsite.api.rendering import counted, place, table
from callsite.api.session import Session
from callsite.query.between import Comparison, compared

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
    if answer["truncated"]:
        yield "Some are not listed (--limit raises the cap)"


@operation(
    arguments={
        "before": Argument("A commit, or an imported snapshot.", metavar="REV1"),
        "after": Argument("Another. By default the working tree.", metavar="REV2"),
    },
    text=_text,
)
def diff(
    session: Session, before: str, after: str | None = None, *, limit: int | None = None, no_tests: bool = False
) -> Comparison:
    """Show the symbols, signatures and dependencies that came and went between two commits."""
    with closing(session.beside(session.root, before)) as old, closing(session.beside(session.root, after)) as new:
        return compared(old.reads, new.reads, differing_paths(old, new), (before, after), limit, no_tests)
