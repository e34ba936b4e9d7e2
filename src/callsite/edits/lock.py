"""The one lock on edits to a tree. It lies in the tree, so it holds whichever index, branch or cache a process uses."""

from __future__ import annotations

from callsite.store.database import WriterLock
from callsite.workspace.destination import Destination, keep_out_of_git
from callsite.workspace.root import OWN_FOLDER

_FOLDER = f"{OWN_FOLDER}/locks"


def edit_lock(root: str) -> WriterLock:
    """Returns the tree's edit lock, for a `with` block. Take it before the lock of any index, never after."""
    keep_out_of_git(root, _FOLDER)
    return WriterLock(Destination(root, f"{_FOLDER}/edit.lock").location)
