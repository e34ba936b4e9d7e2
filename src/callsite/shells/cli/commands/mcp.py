"""`callsite mcp`."""

from __future__ import annotations

import os

from callsite.operations.declaration import operation
from callsite.operations.session import SCOPE_ARGUMENTS
from callsite.shells.cli.session import CommandSession


@operation("mcp", scope=tuple(SCOPE_ARGUMENTS))
def mcp(session: CommandSession) -> None:
    """Serve the graph to a coding agent, over the Model Context Protocol on standard input and output.

    Without --root, the root is the one that the client names.
    """
    parent = os.getppid()  # before the SDK's slow import, during which the parent may die
    from callsite.shells.mcp.server import serve

    serve(session, parent, has_given_root=session.has_given_root)
