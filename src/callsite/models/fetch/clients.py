"""What a call of `fetch` requests."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import GLOBAL, Call, Client, Given, Request
from callsite.models.patterns import Arg

_RESOURCE, _OPTIONS = Arg(0), Arg(1)


def fetch_requests(call: Given) -> Iterator[Request]:
    """The resource is a URL or a `Request`. The call's own options come before those of a `Request`."""
    method = call.argument(_OPTIONS).key("method")
    resources = call.argument(_RESOURCE)
    if not any(map(_is_request, resources.options())):
        yield Request(resources.texts(), method.methods())
        return
    for resource in filter(_is_request, resources.options()):
        own_method = resource.argument(_OPTIONS).key("method")
        yield Request(resource.argument(_RESOURCE).texts(), (method or own_method).methods())


def _is_request(resource: Given) -> bool:
    return resource.called_name() == "Request"


FETCH = Client(
    "fetch",
    (GLOBAL, "window", "self", "global", "globalThis", "Window", "WindowOrWorkerGlobalScope", "undici"),
    (Call("fetch", read=fetch_requests),),
)
FETCH_PACKAGES = Client(
    "fetch",
    ("cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "node-fetch", "unfetch"),
    (Call(". fetch", read=fetch_requests),),
)
