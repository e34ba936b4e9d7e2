"""The calls that declare routes in FastAPI."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options trace"
_METHODS = Arg("methods")
_PATH = Arg(0, "path")

FASTAPI = Framework(
    "fastapi",
    ObjectKind.ROUTE,
    ("fastapi",),
    (
        Pattern("FastAPI APIRouter", makes="fastapi", name=Arg("prefix")),
        Pattern(_VERBS, on="fastapi", declares=True, name=_PATH, method=VERB, needs_handler=True),
        Pattern("websocket", on="fastapi", declares=True, name=_PATH, method="WEBSOCKET"),
        Pattern(
            "api_route add_api_route route add_route",
            on="fastapi",
            declares=True,
            name=_PATH,
            method=_METHODS,
            default_method="GET",
            handler=Arg(1, "endpoint"),
        ),
        Pattern("include_router", on="fastapi", mounts=Arg(0, "router"), at=Arg("prefix")),
        Pattern("mount", on="fastapi", mounts=Arg(1, "app"), at=_PATH),
    ),
)
