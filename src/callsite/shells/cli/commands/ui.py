"""`callsite ui`."""

from __future__ import annotations

from callsite.operations.declaration import ANYWHERE, Argument, operation
from callsite.operations.session import Session


@operation(
    "ui",
    arguments={"port": Argument("The port on 127.0.0.1. 0 takes any free one."), "open": "Also open it in a browser."},
    scope=ANYWHERE,
)
def ui(session: Session, *, port: int = 7370, open: bool = False) -> None:
    """Serve a read-only map of the repository to a browser on this machine, until interrupted."""
    from callsite.shells.web.server import serve

    serve(session, port, opens_browser=open)
