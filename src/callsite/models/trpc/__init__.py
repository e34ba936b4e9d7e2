"""The model of tRPC."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.trpc.names import ADAPTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.routes import Mount, Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World


class Trpc(Model):
    packages = ("@trpc", "trpc-nuxt", "@hono/trpc-server")
    route_calls = ("router", "mergeRouters", *ADAPTERS)

    def hooks(self) -> Hooks:
        from callsite.models.trpc.hooks import TrpcHooks

        return TrpcHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route | Mount]:
        from callsite.models.trpc.routes import routes_in

        return routes_in(w, unit, body)


MODEL = Trpc()
