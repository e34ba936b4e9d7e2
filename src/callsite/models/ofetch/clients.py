"""What `ofetch`, `$fetch` and `useFetch` request."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import GLOBAL, Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND, base_option, is_function, stated_texts, url_then_options


def _base_of_request(call: Given) -> list[str]:
    return stated_texts(call.argument(SECOND), "baseURL")


def _of_composable(call: Given) -> Iterator[Request]:
    """Its URL may be the result of a function, which is called again when what it reads changes."""
    url = call.argument(FIRST)
    yield Request((url.result() if is_function(url) else url).texts(), call.argument(SECOND).key("method").methods())


OFETCH = Client(
    "ofetch",
    (GLOBAL, "globalThis", "ofetch", "nuxt", "nuxt/app", "#app", "#imports"),
    (
        Call("ofetch $fetch ofetch.raw $fetch.raw", read=url_then_options, base=_base_of_request),
        Call("useFetch useLazyFetch", read=_of_composable, base=_base_of_request),
        Call("ofetch.create $fetch.create useRequestFetch", makes="ofetch", base=base_option(FIRST, "baseURL")),
        Call("create", on="ofetch", makes="ofetch", base=base_option(FIRST, "baseURL")),
        Call(". raw", on="ofetch", read=url_then_options, base=_base_of_request),
    ),
)
