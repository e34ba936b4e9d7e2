"""The calls that declare routes in NestJS."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options all"
_FIRST = Arg(0)

NEST = Framework(
    "nestjs",
    ObjectKind.ROUTE,
    ("@nestjs/common", "@nestjs/core"),
    (
        Pattern("NestFactory.create", makes="nestjs", holds_folder=True),
        Pattern("setGlobalPrefix", on="nestjs", name=_FIRST),
        Pattern("Controller", makes="nestjs-controller", name=Arg(0, "path")),
        Pattern(_VERBS.title(), declares=True, name=_FIRST, method=VERB),
        Pattern("Sse", declares=True, name=_FIRST, method="GET"),
    ),
    trailing_slash=False,
)
