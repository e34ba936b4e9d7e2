"""The check that each question makes: whether anything that was read of the libraries may have changed.

It looks only at stamps, and imports nothing heavy.
"""

from __future__ import annotations

import os
import sys

from callsite.libraries.mounts import locate_mounts
from callsite.store import state
from callsite.workspace.stamps import UNSURE, Stamper

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from callsite.workspace.settings import Section


def may_have_changed(db: sqlite3.Connection, root: str, user_settings: Section, workspace: str = "") -> bool:
    mounts = state.library_mounts(db)
    if not mounts or mounts != locate_mounts(mounts, root, user_settings, workspace):
        return True
    locations, stamps = _stored(db)
    return UNSURE in stamps or Stamper(root).anywhere(locations) != stamps


def watched(db: sqlite3.Connection) -> dict[str, int]:
    """Returns the stamp of each location on which the stored answers rest."""
    return dict(zip(*_stored(db), strict=True))


def save_watched(db: sqlite3.Connection, stamps: dict[str, int]) -> None:
    packed = b"".join(stamp.to_bytes(8, sys.byteorder, signed=True) for stamp in stamps.values())
    state.save_library_stamps(db, os.fsencode("\0".join(stamps)), packed)


def _stored(db: sqlite3.Connection) -> tuple[list[str], list[int]]:
    locations, packed = state.library_stamps(db)
    return os.fsdecode(locations).split("\0") if locations else [], memoryview(packed).cast("q").tolist()
