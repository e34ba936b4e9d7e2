"""What a finding rests on, and whether an update has changed any of that.

The tracer reads the text of some files itself, and any edit to those counts. The resolver opens many more on its
behalf, such as all that a barrel module exports. An edit to one of those counts only if it has made the sync resolve
another file again, for otherwise it has changed the meaning of no name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from callsite.resolve import lookups
from callsite.store import state

if TYPE_CHECKING:
    from callsite.features.requests.rows import StoredSites
    from callsite.index.updater import StratumUpdater
    from callsite.resolve.memo import Memo

_OWN = 0x5BD1E995
"""Turns a lookup into the one that says that the tracer made it itself."""


def take_lookups(memo: Memo) -> bytes:
    own = {lookup ^ _OWN for lookup in memo.current.lookups}
    return lookups.pack(own | memo.take_lookups())


def changed_lookups(updater: StratumUpdater, sites: StoredSites) -> set[int]:
    stale = updater.resolved | updater.removed
    changed = set(map(lookups.of_shared, sites.published_keys(stale)))
    has_reach = bool(updater.removed or updater.changed_libraries or updater.touched(state.RESOLVED) - updater.changed)
    for path in stale | updater.changed_libraries:
        of_file = {lookups.of_module(path), lookups.of_path(path)}
        changed |= {lookups.of_text(path), *(of_file if has_reach else (lookup ^ _OWN for lookup in of_file))}
    return changed
