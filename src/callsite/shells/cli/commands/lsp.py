"""`callsite lsp`."""

from __future__ import annotations

from callsite.operations.declaration import operation
from callsite.schema.refusals import missing_extra
from callsite.shells.cli.session import CommandSession


@operation("lsp", arguments={"stdio": "Changes nothing. Some editors always pass it."}, scope=())
def lsp(session: CommandSession, *, stdio: bool = False) -> None:
    """Serve the graph to an editor, over the Language Server Protocol on standard input and output.

    Without --root, the root is the one that the editor names.
    """
    from importlib.util import find_spec

    if find_spec("pygls") is None:
        raise missing_extra("lsp", "The editor server")
    from callsite.shells.lsp.server import serve

    serve(session.root, has_given_root=session.has_given_root)
