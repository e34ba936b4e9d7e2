"""The calls that declare routes in FastAPI and Starlette."""

from callsite.models.patterns import VERB, Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options trace"
_METHODS = Arg("methods")
_PATH = Arg(0, "path")
_NAME = Arg("name")
_ENDPOINT_METHODS = (*_VERBS.split(), "on_connect", "on_receive", "on_disconnect")

FASTAPI = Framework(
    "fastapi",
    ObjectKind.ROUTE,
    ("fastapi",),
    (
        Pattern("FastAPI APIRouter", makes="fastapi", name=Arg("prefix")),
        Pattern(_VERBS, on="fastapi", declares=True, name=_PATH, method=VERB, needs_handler=True, label=_NAME),
        Pattern(
            "websocket websocket_route add_websocket_route add_api_websocket_route",
            on="fastapi",
            declares=True,
            name=_PATH,
            method="WEBSOCKET",
            handler=Arg(1, "endpoint", "route"),
            label=_NAME,
        ),
        Pattern(
            "api_route add_api_route route add_route",
            on="fastapi",
            declares=True,
            name=_PATH,
            method=_METHODS,
            default_method="GET",
            handler=Arg(1, "endpoint", "route"),
            label=_NAME,
        ),
        Pattern("include_router", on="fastapi", mounts=Arg(0, "router"), at=Arg("prefix")),
        Pattern("mount", on="fastapi", mounts=Arg(1, "app"), at=_PATH),
    ),
    label_from_handler=True,
    view_methods=_ENDPOINT_METHODS,
    views_choose_methods=True,
)

STARLETTE = Framework(
    "starlette",
    ObjectKind.ROUTE,
    ("starlette",),
    (
        Pattern("Starlette", makes="fastapi", mounts=Arg(1, "routes")),
        Pattern("Router", makes="fastapi", mounts=Arg(0, "routes")),
        Pattern("Mount", makes="fastapi", name=_PATH, mounts=Arg(1, "app", "routes"), label=_NAME),
        Pattern(
            "Route",
            makes="starlette-route",
            declares=True,
            name=_PATH,
            method=_METHODS,
            default_method="GET",
            handler=Arg(1, "endpoint"),
            label=_NAME,
        ),
        Pattern(
            "WebSocketRoute",
            makes="starlette-route",
            declares=True,
            name=_PATH,
            method="WEBSOCKET",
            handler=Arg(1, "endpoint"),
            label=_NAME,
        ),
    ),
    label_from_handler=True,
    view_methods=_ENDPOINT_METHODS,
    views_choose_methods=True,
)
