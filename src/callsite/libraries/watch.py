"""The check that each question makes: whether anything that was read of the libraries may have changed.

It looks only at stamps, and imports nothing heavy.
"""

from __future__ import annotations

import os
import sys

from callsite.facts.library_paths import PLACE
from callsite.libraries.mounts import locate_mounts
from callsite.store import state
from callsite.workspace.stamps import UNSURE, Stamper

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from callsite.workspace.settings import Section


def may_have_changed(db: sqlite3.Connection, root: str, user_settings: Section, workspace: str = "") -> bool:
    mounts = {name: location for name, location in state.library_mounts(db).items() if _matters(db, name)}
    if not mounts or mounts != locate_mounts(mounts, root, user_settings, workspace):
        return True
    locations, stamps = _stored(db)
    return UNSURE in stamps or Stamper(root).anywhere(locations) != stamps


def _matters(db: sqlite3.Connection, mount: str) -> bool:
    """Finding a language's place loads that language, which a tree is spared until something is sought there."""
    if not mount.startswith(PLACE):
        return True
    query = "SELECT 1 FROM library_probe WHERE question IN (0, 1, 2) AND path BETWEEN ? AND ? LIMIT 1"
    return db.execute(query, (mount.encode(), f"{mount}0".encode())).fetchone() is not None


def watched(db: sqlite3.Connection) -> dict[str, int]:
    """Returns the stamp of each location on which the stored answers rest."""
    return dict(zip(*_stored(db), strict=True))


def save_watched(db: sqlite3.Connection, stamps: dict[str, int]) -> None:
    packed = b"".join(stamp.to_bytes(8, sys.byteorder, signed=True) for stamp in stamps.values())
    state.save_library_stamps(db, os.fsencode("\0".join(stamps)), packed)


def _stored(db: sqlite3.Connection) -> tuple[list[str], list[int]]:
    locations, packed = state.library_stamps(db)
    return os.fsdecode(locations).split("\0") if locations else [], memoryview(packed).cast("q").tolist()
