"""The model of Cypress's requests and visits."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Cypress(Model):
    packages = ("cypress",)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.cypress.clients import CYPRESS

        return (CYPRESS,)


MODEL = Cypress()
