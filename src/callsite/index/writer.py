"""The writer's side of an index: building it, syncing it and updating its strata, each in one transaction."""

from __future__ import annotations

import os
import sqlite3
from typing import TYPE_CHECKING

from callsite.store import state
from callsite.store.database import Damaged
from callsite.workers.executor import Executor, tuned_for_bulk_work
from callsite.workers.processes import Processes
from callsite.workspace.source import Scan

if TYPE_CHECKING:
    from callsite.index.stratum import Stratum
    from callsite.index.visit import Visit


def bring_up_to_date(visit: Visit, strata: dict[str, Stratum], *, syncs: bool, full: bool) -> sqlite3.Connection:
    """Gives a connection in a read transaction. The caller holds the writer's lock."""
    db = None
    try:
        with tuned_for_bulk_work():
            if full or not os.path.exists(visit.location):
                syncs = _create(visit, full)
            if (db := visit.connect()) is None:
                raise Damaged
            if syncs and (scan := visit.scan(db)):
                _sync(visit, db, scan, is_first=False)
                _commit(db)
            for name, inputs in visit.stale(db, strata):
                _refresh(visit, db, name, strata[name], inputs)
                _commit(db)
        state.check_is_index(db)
    except BaseException:
        if db:
            db.close()
        raise
    finally:
        visit.index.progress("", 0, 0)
    return db


def _create(visit: Visit, full: bool) -> bool:
    """Whether the new file still needs a sync: a new branch starts as a copy of the index that was used last."""
    from callsite.store.drafts import copy_index, new_index

    sibling = None if full else visit.home.newest_index()
    is_copy = sibling is not None and copy_index(sibling, visit.location, *visit.identity())
    if not is_copy:
        scan = visit.source.scan(None)
        assert scan
        with new_index(visit.location, *visit.identity()) as db:
            _sync(visit, db, scan, is_first=True)
    visit.home.sweep(visit.location)
    return is_copy


def _sync(visit: Visit, db: sqlite3.Connection, scan: Scan, *, is_first: bool) -> None:
    if is_first or scan.suspects or scan.paths is not None:
        from callsite.index.pipeline import Sync

        visit.report = Sync(db, visit.source, _executor(visit), visit.index.progress, is_first=is_first).run(scan)
    state.save_source_memory(db, scan.memory)


def _refresh(visit: Visit, db: sqlite3.Connection, name: str, stratum: Stratum, inputs: str | None) -> None:
    from callsite.index.refresh import Refresh

    strata = visit.index.strata
    beneath = strata.in_order([name]).keys() - {name}
    refresh = Refresh(db, name, beneath, visit.surroundings(), visit.source, _executor(visit), visit.index.progress)
    refresh.run(stratum, strata[name].update, inputs)


def _executor(visit: Visit) -> Executor:
    return visit.index.executor or Processes()


def _commit(db: sqlite3.Connection) -> None:
    db.execute("COMMIT")
    db.execute("BEGIN")
