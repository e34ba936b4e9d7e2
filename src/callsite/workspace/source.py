"""Where a sync gets its files: the working tree, or anything else that can say what changed and give its bytes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

NOT_CHECKED_OUT = "not checked out"
SUBMODULE_NOT_CHECKED_OUT = "submodule that is not checked out"
SUBMODULE_LACKS_COMMIT = "submodule that lacks the recorded commit"
ABSENT_SUBMODULE = (SUBMODULE_NOT_CHECKED_OUT, SUBMODULE_LACKS_COMMIT)
ABSENT = (NOT_CHECKED_OUT, *ABSENT_SUBMODULE)
"""The reasons for not reading what belongs to the project, and is not on this disk."""


class Scan:
    """What may have changed since the last sync."""

    def __init__(self, suspects: Sequence[str], paths: Sequence[str] | None, memory: bytes) -> None:
        self.suspects = suspects
        """The sorted paths that are new, or whose content may differ. A sync reads these and no others."""
        self.paths = paths
        """All files that count, or None if they are the same ones as before."""
        self.memory = memory
        """What the source wants to be given at its next scan. It is stored with the sync, all or nothing."""


class Source:
    """The files that a sync reads. Paths are relative to the root, with `/`."""

    def scan(self, memory: bytes | None) -> Scan | None:
        """Returns what may have changed, or None if nothing did.

        `memory` is None at first, and may come from another kind of source.
        """
        raise NotImplementedError

    def read(self, path: str) -> bytes:
        """Returns a file's bytes. Raises `text.Unreadable`."""
        raise NotImplementedError


def content_hash(data: bytes) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()
