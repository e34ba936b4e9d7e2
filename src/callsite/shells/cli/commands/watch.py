"""`callsite watch`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from typing import TypedDict

from callsite.operations.declaration import operation
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.text.lines import counted
from callsite.workspace.root import OWN_FOLDER

QUIET_MS = 100
"""A burst of changes, such as a checkout, has ended when there has been none for this long."""
RECHECK_SECONDS = 30
"""How often to sync in any case, since not every file system reports changes."""


class Synced(TypedDict):
    files: int
    changed: list[str]
    removed: list[str]
    seconds: float


def _text(syncs: Iterator[Synced]) -> Iterator[str]:
    for position, sync in enumerate(syncs):
        paths = sync["changed"] + sync["removed"]
        what = paths[0] if len(paths) == 1 else counted(len(paths), "file")
        yield f"Synced {what} in {sync['seconds']:.2f} s" if position else f"Watching {counted(sync['files'], 'file')}"


@operation("watch", text=_text, scope=())
def watch(session: Session) -> Iterator[Synced]:
    """Sync whenever a file changes, until interrupted, so that no question has to wait for a sync."""
    import watchfiles

    def matters(_: object, location: str) -> bool:
        parts = os.path.relpath(location, session.root).split(os.sep)
        return OWN_FOLDER not in parts and (".git" not in parts or parts[-1] in ("HEAD", "exclude"))

    batches = watchfiles.watch(
        session.root,
        watch_filter=matters,
        step=QUIET_MS,
        rust_timeout=2 * QUIET_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)  # the watch has begun, so no change falls between it and the first sync
    yield _sync(session)
    due = time.monotonic() + RECHECK_SECONDS
    for changes in batches:
        if changes or time.monotonic() > due:
            due = time.monotonic() + RECHECK_SECONDS
            yield from _sync_again(session)


def _sync_again(session: Session) -> Iterator[Synced]:
    try:
        sync = _sync(session)
    except Refusal as refusal:
        if not os.path.isdir(session.root):
            raise
        session.warn(refusal.message)  # such as settings that are half typed
    else:
        if sync["changed"] or sync["removed"]:
            yield sync


def _sync(session: Session) -> Synced:
    report = session.warm()
    return {"files": report.files, "changed": report.changed, "removed": report.removed, "seconds": report.seconds}
