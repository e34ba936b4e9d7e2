"""The model of `fetch`, as browsers and Node have it."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Fetch(Model):
    packages = ("cross-fetch", "isomorphic-fetch", "isomorphic-unfetch", "node-fetch", "unfetch")

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.fetch.clients import FETCH, FETCH_PACKAGES

        return FETCH, FETCH_PACKAGES


MODEL = Fetch()
