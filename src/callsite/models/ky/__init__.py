"""The model of ky, and of got, whose calls are alike."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Ky(Model):
    packages = ("got", "ky", "ky-universal")

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.ky.clients import KY

        return (KY,)


MODEL = Ky()
