"""What an index holds, how much of it was resolved, and what was not read."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple

from callsite.schema.records import CodeIndexSnapshot
from callsite.store.export import snapshot

_SITE_KINDS = "('imports', 'calls', 'instantiates', 'references', 'extends', 'implements')"
# A site with some known targets and some unknown counts as open.
_SITE_STATES = f"""
SELECT state, count(*) FROM (
  SELECT max(state) AS state FROM (
    SELECT r.path, r.line, r.column, o.path IS NULL AS state
    FROM relations r JOIN objects o ON o.id = r.out_id WHERE r.relation_kind IN {_SITE_KINDS}
    UNION ALL SELECT path, line, column, 2 FROM open_sites
  ) GROUP BY path, line, column
) GROUP BY state
"""


class UnreadFile(NamedTuple):
    path: str
    language: str | None
    reason: str
    is_skipped: bool
    """Whether the file was skipped whole. Otherwise it was read in part."""


class FailedFile(NamedTuple):
    stage: str
    """`parsing`, `resolving` or `linking`, or for value flow `lowering` or `analysis`."""
    path: str
    cause: str


class Status(NamedTuple):
    snapshot: CodeIndexSnapshot
    languages: dict[str, int]
    """How many files each language has, most first."""
    sites: dict[str, int]
    """How many sites are `bound`, `outside` and `open`."""
    unread: list[UnreadFile]


def read_status(db: sqlite3.Connection) -> Status:
    languages = db.execute("SELECT language, count(*) FROM files WHERE language NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1")
    states = dict(db.execute(_SITE_STATES).fetchall())
    unread = db.execute("SELECT path, language, unread, is_skipped FROM files WHERE unread NOT NULL ORDER BY path")
    return Status(
        snapshot(db),
        dict(languages.fetchall()),
        {name: states.get(code, 0) for code, name in enumerate(("bound", "outside", "open"))},
        [UnreadFile(path, language, reason, bool(is_skipped)) for path, language, reason, is_skipped in unread],
    )


def imported_packages(db: sqlite3.Connection) -> list[tuple[str, str, str]]:
    """Returns the path and the language of each file of code, with each outside package that it imports."""
    query = """SELECT DISTINCT r.path, f.language, o.package
               FROM relations r JOIN objects o ON o.id = r.out_id JOIN files f ON f.path = r.path
               WHERE r.relation_kind = 'imports' AND o.path IS NULL AND o.package != '' AND f.language NOT NULL
               ORDER BY 1, 3"""
    return db.execute(query).fetchall()


def failed_files(db: sqlite3.Connection) -> list[FailedFile]:
    """Returns the files on which callsite raised, crashed or stalled, as opposed to those that it chose to skip."""
    query = """SELECT path, unread FROM files
               WHERE unread LIKE 'parsing failed: %' OR unread LIKE 'resolving failed: %' ORDER BY path"""
    failed = []
    for path, unread in db.execute(query):
        stage, _, cause = unread.partition(" failed: ")
        failed.append(FailedFile(stage, path, cause))
    late = db.execute("SELECT 'linking', path, cause FROM file_late_failure JOIN files USING (path) ORDER BY path")
    return [*failed, *map(FailedFile._make, late)]
