"""Go's frameworks."""

from callsite.features.entrypoints.patterns import VERB, Arg, Attribute, Framework, Pattern, first_word
from callsite.schema.vocabulary import ObjectKind

_FIRST, _SECOND = Arg(0), Arg(1)

COBRA = Framework(
    "cobra",
    ObjectKind.COMMAND,
    ("github.com/spf13/cobra",),
    (
        Pattern("Command", makes="cobra", declares=True, name=Arg("Use"), handler=Arg("Run", "RunE")),
        Pattern("AddCommand", on="cobra", mounts=Arg(0, rest=True)),
    ),
    spell=first_word,
)

GIN = Framework(
    "gin",
    ObjectKind.ROUTE,
    ("github.com/gin-gonic/gin",),
    (
        Pattern("New Default Engine RouterGroup IRouter IRoutes", makes="gin"),
        Pattern("Group", on="gin", makes="gin", name=_FIRST),
        Pattern(
            "GET POST PUT PATCH DELETE HEAD OPTIONS Any",
            on="gin",
            declares=True,
            name=_FIRST,
            method=VERB,
            handler=Arg(1, rest=True),
        ),
        Pattern("Handle Match", on="gin", declares=True, name=_SECOND, method=_FIRST, handler=Arg(2, rest=True)),
    ),
)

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

FRAMEWORKS = (COBRA, GIN, NET_HTTP)
