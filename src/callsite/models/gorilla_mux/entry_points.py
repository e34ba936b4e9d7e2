"""The calls that declare routes in gorilla/mux. A route is built by a chain of calls, in any order."""

from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_ROUTER = "mux router"
_ROUTE = "mux route"
_FIRST = Arg(0)
_ALL = Arg(0, rest=True)

GORILLA_MUX = Framework(
    "gorilla/mux",
    ObjectKind.ROUTE,
    ("github.com/gorilla/mux",),
    (
        Pattern("NewRouter Router", makes=_ROUTER),
        Pattern("Use", on=_ROUTER, middleware=_ALL),
        Pattern("Handle HandleFunc", on=_ROUTER, makes=_ROUTE, declares=True, name=_FIRST, handler=Arg(1)),
        Pattern("Path PathPrefix", on=_ROUTER, makes=_ROUTE, name=_FIRST),
        Pattern("Methods", on=_ROUTER, makes=_ROUTE, method=_ALL),
        Pattern("NewRoute Name Host Schemes Headers Queries MatcherFunc", on=_ROUTER, makes=_ROUTE),
        Pattern("Path PathPrefix", on=_ROUTE, makes=_ROUTE, name=_FIRST),
        Pattern("Methods", on=_ROUTE, method=_ALL),
        Pattern("Handler HandlerFunc", on=_ROUTE, handler=_FIRST),
        Pattern("Subrouter", on=_ROUTE, makes=_ROUTER),
    ),
    view_methods=("ServeHTTP",),
)
