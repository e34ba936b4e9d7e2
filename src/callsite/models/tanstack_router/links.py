"""The links and the navigation of TanStack Router."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, destinations
from callsite.schema.vocabulary import Manner

_PARAMETER = re.compile(r"\{-?\$\w*\}|\$\w*")


def _of_options(call: Given) -> Iterator[Request]:
    """`to` names a route by its pattern, as in `/posts/$id`."""
    urls = destinations(call.argument(FIRST).key("to"))
    yield Request([_PARAMETER.sub(HOLE, url) for url in urls], ["GET"])


LINKS = Client(
    "tanstack-router",
    ("@tanstack/react-router", "@tanstack/solid-router"),
    (
        Call("Link Navigate", read=_of_options),
        Call("redirect", read=_of_options, manner=Manner.REDIRECT),
        Call("useNavigate useRouter createRouter", makes="tanstack-router"),
        Call(". navigate", on="tanstack-router", read=_of_options),
    ),
    Manner.LINK,
    leads_to_pages=True,
)
