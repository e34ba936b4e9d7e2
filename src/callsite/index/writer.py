"""The writer's side of an index: building it, syncing it and updating its strata, each in one transaction."""

from __future__ import annotations

import os
import sqlite3
from typing import TYPE_CHECKING

from callsite.libraries.mounts import all_mounts, locate_mounts
from callsite.schema.refusals import Damaged
from callsite.store import state
from callsite.workers.executor import Executor, tuned_for_bulk_work
from callsite.workers.processes import Processes
from callsite.workspace.source import Scan

if TYPE_CHECKING:
    from callsite.index.access import IndexAccess
    from callsite.index.stratum import Stratum
    from callsite.libraries.probes import Probe


def bring_up_to_date(access: IndexAccess, strata: dict[str, Stratum], *, syncs: bool, full: bool) -> sqlite3.Connection:
    """Gives a connection in a read transaction. The caller holds the writer's lock."""
    db = None
    try:
        with tuned_for_bulk_work():
            if full or not os.path.exists(access.location):
                syncs = _create(access, full)
            if (db := access.connect()) is None:
                raise Damaged
            if syncs:
                _sync(access, db, access.scan(db), is_first=False)
                _commit(db)
            for name, inputs in access.stale(db, strata):
                _update_stratum(access, db, name, strata[name], inputs)
                _commit(db)
        state.check_is_index(db)
    except BaseException:
        if db:
            db.close()
        raise
    finally:
        access.index.progress("", 0, 0)
    return db


def _create(access: IndexAccess, full: bool) -> bool:
    """Creates the index file, and returns whether it still needs a sync.

    It does if it is a copy: a new branch starts as a copy of the index that was used last.
    """
    from callsite.store.drafts import copy_index, new_index

    sibling = None if full else access.home.newest_index()
    is_copy = sibling is not None and copy_index(sibling, access.location, *access.identity())
    if not is_copy:
        scan = access.source.scan(None)
        assert scan
        with new_index(access.location, *access.identity()) as db:
            _sync(access, db, scan, is_first=True)
    access.home.sweep(access.location)
    return is_copy


def _sync(access: IndexAccess, db: sqlite3.Connection, scan: Scan | None, *, is_first: bool) -> None:
    changed = _changed_libraries(access, db)
    if is_first or changed or (scan and (scan.suspects or scan.paths is not None)):
        from callsite.index.pipeline import Sync

        sync = Sync(db, access.source, _executor(access), access.index.progress, is_first=is_first)
        access.report = sync.run(scan or Scan((), None, b""), changed)
    if scan:
        state.save_source_memory(db, scan.memory)


def _changed_libraries(access: IndexAccess, db: sqlite3.Connection) -> list[Probe]:
    mounts = locate_mounts(all_mounts(), access.index.root, access.settings.user, access.workspace_mount)
    if mounts == state.library_mounts(db) and not access.libraries_may_have_changed(db):
        return []
    from callsite.libraries.probes import take_changed

    return take_changed(db, mounts)


def _update_stratum(
    access: IndexAccess, db: sqlite3.Connection, name: str, stratum: Stratum, inputs: str | None
) -> None:
    from callsite.index.updater import StratumUpdater

    strata = access.index.strata
    beneath = strata.in_order([name]).keys() - {name}
    updater = StratumUpdater(
        db, name, beneath, access.stratum_context(), access.source, _executor(access), access.index.progress
    )
    updater.run(stratum, strata[name].update, inputs)


def _executor(access: IndexAccess) -> Executor:
    return access.index.executor or Processes()


def _commit(db: sqlite3.Connection) -> None:
    db.execute("COMMIT")
    db.execute("BEGIN")
