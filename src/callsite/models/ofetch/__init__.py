"""The model of ofetch, which Nuxt has as `$fetch` and behind `useFetch`."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class OFetch(Model):
    packages = ("ofetch",)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.ofetch.clients import OFETCH

        return (OFETCH,)


MODEL = OFetch()
