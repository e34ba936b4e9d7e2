"""`callsite clean`."""

from __future__ import annotations

from callsite.operations.declaration import operation
from callsite.text.lines import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.admin.results import Cleaned
    from callsite.operations.session import Session


@operation(
    "clean", text=lambda answer: f"Deleted {counted(len(answer['removed']), 'index file')}", writes=True, scope=()
)
def clean(session: Session) -> Cleaned:
    """Delete the indexes of all branches. Notes, traces, imported snapshots and settings stay, `--capture` too."""
    return {"removed": session.index.clean()}
