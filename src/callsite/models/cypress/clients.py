"""What `cy.request` and `cy.visit` ask for."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import Call, Client, Given, Request
from callsite.models.script_requests import FIRST, SECOND, THIRD, VERBS, url_or_options


def _requests(call: Given) -> Iterator[Request]:
    """It takes options, or a URL and a body with perhaps a method before them."""
    first, second = call.argument(FIRST), call.argument(SECOND)
    if not second:
        yield from url_or_options(call)
    elif call.argument(THIRD) or all(text.lower() in VERBS.split() for text in first.texts()):
        yield Request(second.texts(), first.methods())
    else:
        yield Request(first.texts(), ["GET"])


CYPRESS = Client(
    "cypress",
    ("cy", "Cypress.Chainable", "cypress.Cypress.Chainable"),
    (Call("request", read=_requests), Call("visit", read=url_or_options)),
)
