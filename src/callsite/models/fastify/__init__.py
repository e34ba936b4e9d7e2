"""The model of Fastify."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework


class Fastify(Model):
    packages = ("fastify",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.fastify.entry_points import FASTIFY

        return (FASTIFY,)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.fastify.clients import INJECTION

        return (INJECTION,)


MODEL = Fastify()
