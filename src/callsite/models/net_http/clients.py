"""The calls that request a route in Go's `net/http` and `httptest`. A request is placed where it is built."""

from callsite.models.clients import Call, Client
from callsite.models.patterns import VERB, Arg
from callsite.schema.vocabulary import Manner

_ROLE = "net/http"
_SENDERS = "Get Head Post PostForm"
_BUILDERS = (
    Call("NewRequest", url=Arg(1), method=Arg(0)),
    Call("NewRequestWithContext", url=Arg(2), method=Arg(1)),
)

NET_HTTP = Client(
    "net/http",
    ("net/http",),
    (
        *_BUILDERS,
        Call("Client DefaultClient", makes=_ROLE),
        Call(_SENDERS, url=Arg(0), method=VERB),
        Call(_SENDERS, on=_ROLE, url=Arg(0), method=VERB),
        Call("Redirect", url=Arg(2), manner=Manner.REDIRECT),
        Call("RedirectHandler", url=Arg(0), manner=Manner.REDIRECT),
    ),
)
HTTPTEST = Client(
    "httptest",
    ("net/http/httptest",),
    (
        *_BUILDERS,
        Call("NewServer NewTLSServer NewUnstartedServer Server", makes="httptest"),
        Call("Client", on="httptest", makes=_ROLE),
    ),
    Manner.IN_PROCESS,
)
