"""The calls of Starlette that request a route, make its URL or redirect to it. FastAPI exports them too."""

from callsite.models.clients import Call, Client
from callsite.models.patterns import ANY_METHOD, VERB, Arg
from callsite.schema.vocabulary import Manner

_ROLE = "starlette-test-client"
_ROUTER = "starlette-router"

TEST_CLIENT = Client(
    "starlette",
    ("fastapi.testclient", "starlette.testclient"),
    (
        Call("TestClient", makes=_ROLE, application=Arg(0, "app"), base=Arg(1, "base_url")),
        Call("get post put patch delete head options", on=_ROLE, url=Arg(0, "url"), method=VERB),
        Call("request stream", on=_ROLE, url=Arg(1, "url"), method=Arg(0, "method")),
        Call("websocket_connect", on=_ROLE, url=Arg(0, "url"), method="WEBSOCKET"),
    ),
    Manner.IN_PROCESS,
)
URLS = Client(
    "starlette",
    ("fastapi", "starlette"),
    (
        Call("Request requests.Request WebSocket websockets.WebSocket FastAPI APIRouter", makes=_ROUTER),
        Call("applications.FastAPI applications.Starlette routing.APIRouter routing.Router", makes=_ROUTER),
        Call("url_for url_path_for", on=_ROUTER, route_name=Arg(0, "name"), method=ANY_METHOD, gives_url=True),
    ),
    Manner.LINK,
)
REDIRECTS = Client(
    "starlette",
    ("fastapi.responses", "starlette.responses"),
    (Call("RedirectResponse", url=Arg(0, "url"), method=ANY_METHOD),),  # by default it keeps the method
    Manner.REDIRECT,
)
