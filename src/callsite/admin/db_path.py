"""`callsite db-path`."""

from __future__ import annotations

import os

from callsite.operations.declaration import operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.admin.results import Location
    from callsite.operations.session import Session


@operation("db-path", text=lambda answer: str(answer["path"]), scope=())
def db_path(session: Session) -> Location:
    """Print where this branch's index is, without building it."""
    path = session.index.path()
    return {"path": path, "exists": os.path.exists(path)}
