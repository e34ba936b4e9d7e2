"""The resolver's late pass, as a stratum: the targets that depend on what the whole program passes around."""

from __future__ import annotations

from callsite.index.refresh import Refresh
from callsite.store import state
from callsite.workers.executor import Failure


def update(refresh: Refresh) -> None:
    paths = sorted(refresh.touched(state.RESOLVED, state.LATE_INPUT))
    refresh.clear(paths)
    refresh.db.executemany("DELETE FROM file_late_failure WHERE path = ?", [(path,) for path in paths])
    files = [file for path in paths if refresh.files.deferred(path) and (file := refresh.files.file(path))]
    if not files:
        return
    from callsite.index.resolving import resolve_files

    writer = refresh.layer.writer
    for done, (file, rows) in enumerate(resolve_files(refresh.db, files, refresh.executor, late=True)):
        refresh.progress("linking", done, len(files))
        if isinstance(rows, Failure):  # its sites stay open
            refresh.db.execute("INSERT INTO file_late_failure VALUES (?, ?)", (file.path, rows.reason))
        else:
            writer.add_sites(rows)
            writer.add_dependencies(file.id, rows)
