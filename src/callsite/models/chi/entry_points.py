"""The calls that declare routes in chi."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)
_SECOND = Arg(1)

CHI = Framework(
    "chi",
    ObjectKind.ROUTE,
    ("github.com/go-chi/chi",),
    (
        Pattern("NewRouter NewMux Router Mux", makes="chi"),
        Pattern("Route", on="chi", makes="chi", name=_FIRST, builds=_SECOND),
        Pattern("Group", on="chi", makes="chi", builds=_FIRST),
        Pattern("With", on="chi", makes="chi", middleware=Arg(0, rest=True)),
        Pattern("Use", on="chi", middleware=Arg(0, rest=True)),
        Pattern("Mount", on="chi", declares=True, name=_FIRST, handler=_SECOND, mounts=_SECOND, at=_FIRST),
        Pattern(
            "Get Post Put Patch Delete Head Options Connect Trace Handle HandleFunc",
            on="chi",
            declares=True,
            name=_FIRST,
            method=VERB,
            handler=_SECOND,
        ),
        Pattern("Method MethodFunc", on="chi", declares=True, name=_SECOND, method=_FIRST, handler=Arg(2)),
    ),
    trailing_slash=False,
    view_methods=("ServeHTTP",),
)
