"""Brings the requests up to date. It writes again only the files whose relations differ."""

from __future__ import annotations

from collections import defaultdict
from hashlib import blake2b
from typing import TYPE_CHECKING

from callsite.features.requests import placing
from callsite.features.requests.matching import Matcher
from callsite.features.requests.rows import StoredFindings, StoredSites
from callsite.features.requests.wrappers import Found, Search
from callsite.schema.records import CodeRelation
from callsite.schema.vocabulary import RequestDoubt, Resolution

if TYPE_CHECKING:
    from callsite.index.updater import StratumUpdater


def update(updater: StratumUpdater) -> None:
    sites, stored = StoredSites(updater.db), StoredFindings(updater.db)
    found = Search(updater, sites, stored).run()
    rows = _relations(found, Matcher(sites)) if found else {}
    before = stored.digests()
    for path in sorted(before.keys() | rows.keys()):
        digest = blake2b(repr(rows[path]).encode(errors="replace"), digest_size=16).digest() if path in rows else None
        # The sync has dropped the rows of the files that changed, so those are written even where they are the same.
        if digest != before.get(path) or path in updater.changed:
            updater.clear([path])
            updater.add(rows.get(path, ()))
            stored.save_digest(path, digest)


def _relations(found: list[Found], matcher: Matcher) -> dict[str, list[CodeRelation]]:
    """Returns each file's relations. A site has one for each route, and it is exact if any of its requests is."""
    rows: defaultdict[str, dict[object, CodeRelation]] = defaultdict(dict)
    for each in found:
        for placed in placing.place(each, matcher):
            for row in placing.relations(placed):
                key = row.line, row.column, row.out_id, row.reason and (row.reason, row.detail)
                own = rows[placed.finding.place[0]]
                if own.setdefault(key, row).resolution != row.resolution == Resolution.EXACT:
                    own[key] = row
    return {path: placing.without_sent_links(_without_guesses(list(own.values()))) for path, own in rows.items()}


def _without_guesses(rows: list[CodeRelation]) -> list[CodeRelation]:
    """A site that is known to be a request needs no row which says that it may be one."""
    known = {(row.line, row.column) for row in rows if row.reason != RequestDoubt.UNKNOWN_CLIENT}
    return [row for row in rows if row.reason != RequestDoubt.UNKNOWN_CLIENT or (row.line, row.column) not in known]
