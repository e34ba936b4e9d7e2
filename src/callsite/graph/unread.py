"""Looks for a name in the files that the index could not read, so that the user does not have to."""

from __future__ import annotations

import re

from callsite.graph.families import family_in, stored_language
from callsite.graph.text_words import is_inert
from callsite.languages.catalogue import is_parsed
from callsite.workspace.source import ABSENT
from callsite.workspace.text import TOO_LARGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from callsite.graph.reads import Reads
    from callsite.graph.results import Unread

MAX_FILES_SEARCHED = 200
MAX_LINES_LISTED = 20


def unread_files(
    reads: Reads, family: str | None, names: Sequence[str], accounted: Collection[tuple[str, int]] = ()
) -> list[Unread]:
    """Returns every unread file. One is `relevant` unless the names are known to be only on its accounted lines.

    A file in a language that we parse can only name the symbols of its own family. One in any other language might
    name anything.
    """
    rows: list[Unread] = []
    searched = 0
    for path, reason in sorted(reads.unread(), key=lambda row: (family_in(reads, row[0]) != family, row)):
        row: Unread = {"path": path, "reason": reason, "relevant": False, "lines": []}
        rows.append(row)
        if reason == TOO_LARGE and stored_language(reads, path) is None:
            row["relevant"] = not is_inert(path) and (not names or reads.may_hold(path, names))
            continue
        if family and family_in(reads, path) != family and is_parsed(stored_language(reads, path) or ""):
            continue
        if reason in ABSENT:
            row["relevant"] = True
            continue
        searched += 1
        lines = reads.lines(path) if names and searched <= MAX_FILES_SEARCHED else None
        if lines is not None:
            row["lines"] = [line for line in _lines_with(lines, names) if (path, line) not in accounted]
            del row["lines"][MAX_LINES_LISTED:]
        row["relevant"] = lines is None or bool(row["lines"])
    return rows


def absent_files(*snapshots: Reads) -> list[Unread]:
    """Returns the code that is not checked out. Nothing is known of it, so it may depend on anything."""
    found = {path: reason for reads in snapshots for path, reason in reads.unread() if reason in ABSENT}
    return [{"path": path, "reason": found[path], "relevant": True, "lines": []} for path in sorted(found)]


def _lines_with(lines: Sequence[str], names: Sequence[str]) -> list[int]:
    text = "\n".join(lines)
    if not (present := [name for name in names if name in text]):
        return []
    word = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, present))})(?![\w$])")
    return [number for number, line in enumerate(lines, 1) if word.search(line)]
