"""The calls that declare routes in Hono."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

HONO = Framework(
    "hono",
    ObjectKind.ROUTE,
    ("hono",),
    (
        Pattern("Hono", makes="hono"),
        Pattern("basePath", on="hono", makes="hono", name=Arg(0)),
        Pattern(
            "get post put patch delete options all",
            on="hono",
            declares=True,
            name=Arg(0),
            method=VERB,
            handler=Arg(1, rest=True),
            needs_handler=True,
        ),
        Pattern("on", on="hono", declares=True, method=Arg(0), name=Arg(1), handler=Arg(2, rest=True)),
        Pattern("route", on="hono", mounts=Arg(1), at=Arg(0)),
    ),
    trailing_slash=False,
)
