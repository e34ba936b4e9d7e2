"""The model of gRPC-Gateway."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.routes import Route
    from callsite.resolve.units import Unit, World


class GrpcGateway(Model):
    packages = ("github.com/grpc-ecosystem/grpc-gateway",)
    route_calls = ("WithHTTPPathPattern",)

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.grpc_gateway.routes import routes_in

        return routes_in(unit, body)


MODEL = GrpcGateway()
