"""The links, the navigation and the redirects of Next.js."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, destinations
from callsite.schema.vocabulary import Manner

_PARAMETER = re.compile(r"\[[^/]*\]")


def _to(target: Given) -> Iterator[Request]:
    """A `pathname` may name its parameters as a page's file does."""
    yield Request([_PARAMETER.sub(HOLE, url) for url in destinations(target, "pathname")], ["GET"])


def _of_link(element: Given) -> Iterator[Request]:
    return _to(element.argument(FIRST).key("href"))


def _of_form(element: Given) -> Iterator[Request]:
    """An action that is a function runs on the server, and has no route."""
    action = element.argument(FIRST).key("action")
    if action.texts() != [HOLE]:
        yield from _to(action)


def _of_call(call: Given) -> Iterator[Request]:
    return _to(call.argument(FIRST))


LINK = Client("nextjs", ("next/link",), (Call(".", read=_of_link),), Manner.LINK, leads_to_pages=True)
FORM = Client("nextjs", ("next/form",), (Call(".", read=_of_form),), Manner.LINK, leads_to_pages=True)
ROUTER = Client(
    "nextjs",
    ("next/navigation", "next/router"),
    (
        Call("useRouter NextRouter", makes="next-router", held_as="router"),
        Call("push replace prefetch", on="next-router", read=_of_call),
        Call("push replace prefetch", read=_of_call),
        Call("redirect permanentRedirect", read=_of_call, manner=Manner.REDIRECT),
    ),
    Manner.LINK,
    leads_to_pages=True,
)
SERVER = Client("nextjs", ("next/server",), (Call("NextResponse.redirect", url=FIRST),), Manner.REDIRECT)
