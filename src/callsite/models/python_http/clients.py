"""The calls that send a request in Python's HTTP clients."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.patterns import VERB, Arg

VERBS = "get post put patch delete head options"
_URL, _METHOD, _SECOND_URL = Arg(0, "url"), Arg(0, "method"), Arg(1, "url")


def _sending(role: str | None, general: str = "request") -> tuple[Call, Call]:
    """Returns the calls that are named after a method, and those that are given one before the URL."""
    return Call(VERBS, on=role, url=_URL, method=VERB), Call(general, on=role, url=_SECOND_URL, method=_METHOD)


def _without_base(role: str | None, general: str = "request") -> tuple[Call, Call]:
    """The same for a client that takes no base URL. A bare path can only be completed by code that is not seen."""

    def unseen_base(place: Arg) -> Callable[[Given], list[str]]:
        return lambda call: [HOLE] if all(url.startswith("/") for url in call.argument(place).texts()) else []

    by_verb, by_argument = _sending(role, general)
    return replace(by_verb, base=unseen_base(_URL)), replace(by_argument, base=unseen_base(_SECOND_URL))


def _opened(call: Given) -> Iterator[Request]:
    """`urlopen` takes a URL or a `Request`. With data and no method, it posts."""
    has_data = bool(call.argument(Arg(1, "data")))
    resources = call.argument(Arg(0, "url", "fullurl"))
    made = [each for each in resources.options() if each.called_name() == "Request"]
    for request in made:
        default = "POST" if has_data or request.argument(Arg(1, "data")) else "GET"
        yield Request(request.argument(_URL).texts(), request.argument(Arg(5, "method")).methods(default))
    if len(made) < len(resources.options()):
        yield Request([HOLE] if made else resources.texts(), ["POST" if has_data else "GET"])


def _served_application(client: Given) -> Given:
    """Only the transports of ASGI and WSGI take an application, and older clients took it themselves."""
    transport = client.argument(Arg("transport"))
    is_in_process = transport.called_name().startswith(("ASGI", "WSGI"))
    return transport.argument(Arg(0, "app")) if is_in_process else client.argument(Arg("app"))


REQUESTS = Client(
    "requests",
    ("requests", "requests.api", "requests.sessions", "requests.models", "niquests"),
    (*_without_base(None, "request Request"), Call("Session session", makes="requests"), *_without_base("requests")),
)
TOOLBELT = Client(
    "requests-toolbelt",
    ("requests_toolbelt.sessions",),
    (Call("BaseUrlSession", makes="requests-toolbelt", base=Arg(0, "base_url")), *_sending("requests-toolbelt")),
)
HTTPX = Client(
    "httpx",
    ("httpx", "httpx._api", "httpx._client"),
    (
        *_without_base(None, "request stream"),
        Call("Client AsyncClient", makes="httpx", base=Arg("base_url"), application=_served_application),
        *_sending("httpx", "request stream build_request"),
    ),
)
AIOHTTP = Client(
    "aiohttp",
    ("aiohttp", "aiohttp.client"),
    (
        Call("request", url=_SECOND_URL, method=_METHOD),
        Call("ClientSession", makes="aiohttp", base=Arg(0, "base_url")),
        *_sending("aiohttp"),
        Call("ws_connect", on="aiohttp", url=_URL, method="WEBSOCKET"),
    ),
)
URLLIB = Client(
    "urllib",
    ("urllib.request",),
    (
        Call("urlopen", read=_opened),
        Call("urlretrieve", url=_URL),
        Call("build_opener OpenerDirector", makes="urllib"),
        Call("open", on="urllib", read=_opened),
    ),
)
URLLIB3 = Client(
    "urllib3",
    ("urllib3", "urllib3.poolmanager"),
    (
        Call("request", url=_SECOND_URL, method=_METHOD),
        Call("PoolManager ProxyManager", makes="urllib3"),
        Call("request urlopen", on="urllib3", url=_SECOND_URL, method=_METHOD),
    ),
)
CLIENTS = REQUESTS, TOOLBELT, HTTPX, AIOHTTP, URLLIB, URLLIB3
