"""The calls that declare routes in Gin."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_FIRST = Arg(0)
_SECOND = Arg(1)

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
