"""The navigation of Vue Router, also as Nuxt has it."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE
from callsite.models.clients import GLOBAL, Call, Client, Given, Request
from callsite.models.script_requests import FIRST, destinations, is_object
from callsite.schema.vocabulary import Manner


def targets(target: Given) -> list[str]:
    """The names of these routes are not read, so one that is asked for by its name may be any."""
    is_named = is_object(target) and bool(target.key("name"))
    return [HOLE] if is_named else destinations(target, "path")


def _of_call(call: Given) -> Iterator[Request]:
    yield Request(targets(call.argument(FIRST)), ["GET"])


NAVIGATION = Client(
    "vue-router",
    ("vue-router", GLOBAL, "nuxt", "nuxt/app", "#app", "#imports"),
    (
        Call("useRouter createRouter", makes="vue-router", held_as="$router"),
        Call("push replace", on="vue-router", read=_of_call),
        Call("navigateTo", read=_of_call),
    ),
    Manner.LINK,
    leads_to_pages=True,
)
