"""What `app.inject` hands to a Fastify application."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.models.clients import Call, Client, Given, Request
from callsite.models.patterns import VERB
from callsite.models.script_requests import FIRST, VERBS, is_object
from callsite.schema.vocabulary import Manner


def _injects(call: Given) -> Iterator[Request]:
    """With no argument, it starts a chain of calls."""
    first = call.argument(FIRST)
    if is_object(first):
        yield Request((first.key("url") or first.key("path")).texts(), first.key("method").methods())
    elif first:
        yield Request(first.texts(), ["GET"] if first.is_known() else first.key("method").methods())


INJECTION = Client(
    "fastify",
    ("fastify",),
    (
        Call(". fastify FastifyInstance", makes="fastify", held_as="app fastify server"),
        Call("inject", on="fastify", read=_injects, makes="fastify-injection"),
        Call(VERBS, on="fastify-injection", url=FIRST, method=VERB),
    ),
    Manner.IN_PROCESS,
)
