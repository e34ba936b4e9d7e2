"""What SWR's keys request. A key is handed to a fetcher, which is often set for the whole application."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.patterns import ANY_METHOD
from callsite.models.script_requests import FIRST, SECOND, is_function, under_unknown_base


def _urls(call: Given) -> list[str]:
    """A key that is no path only names an entry of the cache, as does one that its fetcher does not take."""
    fetchers = call.argument(SECOND).symbols()
    if fetchers and not any(each.definition.parameters for each in fetchers):
        return []
    key = call.argument(FIRST)
    keys = (key.result() if is_function(key) else key).options()
    firsts = [first for each in keys for item in each.items()[:1] for first in item.options()[:1]]
    texts = [text for first in firsts for text in first.texts()]
    # The fetcher may put a base URL before it.
    return [under_unknown_base(text) for text in texts if text.lstrip(HOLE).startswith(("/", "http"))]


def _reads(call: Given) -> Iterator[Request]:
    yield Request(_urls(call), ["GET"])


def _changes(call: Given) -> Iterator[Request]:
    yield Request(_urls(call), [ANY_METHOD])


SWR = Client(
    "swr",
    ("swr", "swr/immutable", "swr/infinite"),
    (Call(". preload", read=_reads),),
)
SWR_MUTATION = Client("swr", ("swr/mutation",), (Call(".", read=_changes),))
