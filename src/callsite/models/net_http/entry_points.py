"""The calls that declare routes in Go's `net/http`."""

from callsite.models.patterns import Arg, Attribute, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)
_SECOND = Arg(1)

NET_HTTP = Framework(
    "net/http",
    ObjectKind.ROUTE,
    ("net/http",),
    (
        Pattern("NewServeMux ServeMux", makes="net/http"),
        Pattern("StripPrefix", makes="net/http", name=_FIRST, mounts=_SECOND, only_wraps=True),
        Pattern("Handle HandleFunc", declares=True, name=_FIRST, handler=_SECOND, mounts=_SECOND),
        Pattern(
            "Handle HandleFunc",
            on="net/http",
            declares=True,
            name=_FIRST,
            handler=_SECOND,
            mounts=_SECOND,
        ),
    ),
    (Attribute("DefaultServeMux", "net/http"),),
    view_methods=("ServeHTTP",),
)
