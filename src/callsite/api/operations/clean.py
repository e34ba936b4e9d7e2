"""`callsite clean`."""

from __future__ import annotations

from callsite.api.declaration import operation
from callsite.api.rendering import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.api.session import Session
    from callsite.query.results import Cleaned


@operation(text=lambda answer: f"Deleted {counted(len(answer['removed']), 'index file')}", writes=True, scope=())
def clean(session: Session) -> Cleaned:
    """Delete the indexes of all branches. Notes, traces, imported snapshots and settings stay, `--capture` too."""
    return {"removed": session.index.clean()}
