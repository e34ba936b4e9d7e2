"""The model of Hono."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework
    from callsite.resolve.hooks import Hooks


class Hono(Model):
    packages = ("hono",)

    def hooks(self) -> Hooks:
        from callsite.models.hono.hooks import HonoHooks

        return HonoHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.hono.entry_points import HONO

        return (HONO,)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.hono.clients import TESTING

        return (TESTING,)


MODEL = Hono()
