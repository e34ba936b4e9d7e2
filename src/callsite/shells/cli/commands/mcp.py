"""`callsite mcp`."""

from __future__ import annotations

import os

from callsite.api.declaration import operation
from callsite.api.session import SCOPE_ARGUMENTS, Session


@operation(scope=tuple(SCOPE_ARGUMENTS))
def mcp(session: Session) -> None:
    """Serve the graph to a coding agent, over the Model Context Protocol on standard input and output."""
    parent = os.getppid()  # before the SDK's slow import, during which the parent may die
    from callsite.shells.mcp.server import serve

    serve(session, parent)
