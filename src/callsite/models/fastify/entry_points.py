"""The calls that declare routes in Fastify."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

FASTIFY = Framework(
    "fastify",
    ObjectKind.ROUTE,
    ("fastify",),
    (
        Pattern(". fastify FastifyInstance", makes="fastify"),
        Pattern(
            "get post put patch delete head options all",
            on="fastify",
            declares=True,
            name=Arg(0),
            method=VERB,
            handler=Arg(1, "handler", rest=True),
            needs_handler=True,
        ),
        Pattern(
            "route", on="fastify", declares=True, name=Arg("url", "path"), method=Arg("method"), handler=Arg("handler")
        ),
        Pattern("register", on="fastify", makes="fastify", name=Arg("prefix"), builds=Arg(0)),
    ),
    trailing_slash=False,
)
