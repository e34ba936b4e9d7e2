"""What Angular's `HttpClient` requests."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND, VERBS, under_unknown_base


def _urls(given: Given) -> list[str]:
    """An interceptor may put a base URL before any that is relative."""
    return list(map(under_unknown_base, given.texts()))


def _by_name(call: Given) -> Iterator[Request]:
    name = call.called_name()
    yield Request(_urls(call.argument(FIRST)), ["GET" if name == "jsonp" else name.upper()])


def _by_argument(call: Given) -> Iterator[Request]:
    """It takes a method and a URL, or an `HttpRequest` that was made of those."""
    made = call if call.argument(SECOND) else call.argument(FIRST)
    urls = made.argument(SECOND) or made
    yield Request(_urls(urls), (made.argument(FIRST) or made).methods())


HTTP_CLIENT = Client(
    "angular",
    ("@angular/common/http",),
    (
        Call("HttpClient", makes="angular-http"),
        Call(f"{VERBS} jsonp", on="angular-http", read=_by_name),
        Call("request", on="angular-http", read=_by_argument),
    ),
)
