"""The model of supertest, and of superagent, which it is built on."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class Supertest(Model):
    packages = ("superagent", "supertest")

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.supertest.clients import SUPERAGENT, SUPERTEST

        return SUPERTEST, SUPERAGENT


MODEL = Supertest()
