"""The model of jQuery's requests."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class JQuery(Model):
    packages = ("jquery",)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.jquery.clients import JQUERY

        return (JQUERY,)


MODEL = JQuery()
