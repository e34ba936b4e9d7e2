"""The calls that declare routes in Echo."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)
_SECOND = Arg(1)

ECHO = Framework(
    "echo",
    ObjectKind.ROUTE,
    ("github.com/labstack/echo",),
    (
        Pattern("New NewWithConfig Echo Group", makes="echo"),
        Pattern("Group", on="echo", makes="echo", name=_FIRST, middleware=Arg(1, rest=True)),
        Pattern("Host", on="echo", makes="echo", middleware=Arg(1, rest=True)),
        Pattern("Use Pre", on="echo", middleware=Arg(0, rest=True)),
        Pattern(
            "GET POST PUT PATCH DELETE HEAD OPTIONS CONNECT TRACE Any RouteNotFound",
            on="echo",
            declares=True,
            name=_FIRST,
            method=VERB,
            handler=_SECOND,
            middleware=Arg(2, rest=True),
        ),
        Pattern(
            "Add Match",
            on="echo",
            declares=True,
            name=_SECOND,
            method=_FIRST,
            handler=Arg(2),
            middleware=Arg(3, rest=True),
        ),
        Pattern("File FileFS", on="echo", declares=True, name=_FIRST, method="GET"),
    ),
    view_methods=("ServeHTTP",),
)
