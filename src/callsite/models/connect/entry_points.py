"""The calls with which Connect's generated code serves each method of a service at the path of its procedure."""

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_HANDLERS = (
    "NewUnaryHandler NewUnaryHandlerSimple NewClientStreamHandler NewClientStreamHandlerSimple NewServerStreamHandler "
    "NewServerStreamHandlerSimple NewBidiStreamHandler"
)

CONNECT = Framework(
    "connect",
    ObjectKind.ROUTE,
    ("connectrpc.com/connect", "github.com/bufbuild/connect-go"),
    (Pattern(_HANDLERS, declares=True, name=Arg(0), method="POST", handler=Arg(1)),),
)
