"""What Playwright's pages visit, and what its API contexts request."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND


def _visits(call: Given) -> Iterator[Request]:
    yield Request(call.argument(FIRST).texts(), ["GET"])


def _requests(call: Given) -> Iterator[Request]:
    """A bare word is passed over, since a server's `request.get` takes the name of a header."""
    name = call.called_name()
    methods = call.argument(SECOND).key("method").methods() if name == "fetch" else [name.upper()]
    yield Request([url for url in call.argument(FIRST).texts() if "/" in url or HOLE in url], methods)


PLAYWRIGHT = Client(
    "playwright",
    ("@playwright/test", "playwright", "playwright-core", "playwright/test"),
    (
        Call("Page Frame", makes="playwright-page", held_as="page"),
        Call("goto", on="playwright-page", read=_visits),
        Call("APIRequestContext request.newContext", makes="playwright-request", held_as=".request"),
        Call("get post put patch delete head fetch", on="playwright-request", read=_requests),
    ),
)
