"""The calls of Starlette's test client, which FastAPI exports too."""

from callsite.models.clients import Call, Client
from callsite.models.patterns import VERB, Arg
from callsite.schema.vocabulary import Manner

_ROLE = "starlette-test-client"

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
