"""openapi-fetch, of which only the types are generated. Its calls name a path as the description does."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND, VERBS, base_option, with_holes


def _by_name(call: Given) -> Iterator[Request]:
    yield Request(list(map(with_holes, call.argument(FIRST).texts())), [call.called_name()])


def _by_argument(call: Given) -> Iterator[Request]:
    yield Request(list(map(with_holes, call.argument(SECOND).texts())), call.argument(FIRST).methods())


def _base_of_hooks(call: Given) -> list[str]:
    """The hooks are made from a client of openapi-fetch."""
    client = call.argument(FIRST)
    return client.argument(FIRST).key("baseUrl").texts() if client.called_name() else [HOLE]


OPENAPI_FETCH = Client(
    "openapi-fetch",
    ("openapi-fetch",),
    (
        Call(". Client", makes="openapi-fetch", base=base_option(FIRST, "baseUrl")),
        Call(VERBS.upper(), on="openapi-fetch", read=_by_name),
        Call("request", on="openapi-fetch", read=_by_argument),
    ),
)
OPENAPI_QUERY = Client(
    "openapi-react-query",
    ("openapi-react-query",),
    (
        Call(".", makes="openapi-query", base=_base_of_hooks),
        Call(
            "useQuery useSuspenseQuery useInfiniteQuery useMutation queryOptions", on="openapi-query", read=_by_argument
        ),
    ),
)
