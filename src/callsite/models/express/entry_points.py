"""The calls that declare routes in Express."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options all"
_FIRST = Arg(0)

EXPRESS = Framework(
    "express",
    ObjectKind.ROUTE,
    ("express",),
    (
        Pattern(". Router Express Application IRouter", makes="express"),
        Pattern(
            _VERBS, on="express", declares=True, name=_FIRST, method=VERB, handler=Arg(1, rest=True), needs_handler=True
        ),
        Pattern("route", on="express", makes="express-route", name=_FIRST),
        Pattern(_VERBS, on="express-route", declares=True, method=VERB, handler=Arg(0, rest=True)),
        Pattern("use", on="express", mounts=Arg(0, rest=True), at=_FIRST),
    ),
    trailing_slash=False,
)
