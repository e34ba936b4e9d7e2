"""The resolver's late pass, as a stratum: the targets that depend on what the whole program passes around."""

from __future__ import annotations

from callsite.index.updater import StratumUpdater
from callsite.store import state
from callsite.workers.executor import Failure


def update(updater: StratumUpdater) -> None:
    paths = sorted(updater.touched(state.RESOLVED, state.LATE_INPUT))
    updater.clear(paths)
    updater.db.executemany("DELETE FROM file_late_failure WHERE path = ?", [(path,) for path in paths])
    files = [file for path in paths if updater.files.deferred(path) and (file := updater.files.file(path))]
    if not files:
        return
    from callsite.index.resolve_job import resolve_files

    writer = updater.layer.writer
    for done, (file, rows) in enumerate(resolve_files(updater.db, files, updater.executor, late=True)):
        updater.progress("linking", done, len(files))
        if isinstance(rows, Failure):  # its sites stay open
            updater.db.execute("INSERT INTO file_late_failure VALUES (?, ?)", (file.path, rows.reason))
        else:
            writer.add_sites(rows)
            writer.add_dependencies(file.id, rows)
