"""The model of SWR."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Swr(Model):
    packages = ("swr",)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.swr.clients import SWR, SWR_MUTATION

        return SWR, SWR_MUTATION


MODEL = Swr()
