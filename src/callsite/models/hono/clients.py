"""What `app.request` hands to a Hono application."""

from callsite.models.clients import Call, Client
from callsite.models.fetch.clients import fetch_requests
from callsite.schema.vocabulary import Manner

TESTING = Client(
    "hono",
    ("hono", "hono/quick", "hono/tiny"),
    (Call("Hono", makes="hono"), Call("request", on="hono", read=fetch_requests)),
    Manner.IN_PROCESS,
)
