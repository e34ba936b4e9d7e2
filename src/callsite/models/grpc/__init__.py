"""The model of gRPC, and of Connect, which serves the same services at the same paths."""

from __future__ import annotations

from callsite.models.grpc.names import GENERATED_FILES, PACKAGES
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.clients import Request
    from callsite.models.routes import Finding, TracedFile
    from callsite.resolve.units import Unit


class Grpc(Model):
    packages = PACKAGES
    # A registered service is reached only through generated handlers, which are read.
    plain_takers = r"google\.golang\.org/grpc(.*\.(RegisterService|ServiceRegistrar)|/status\..*)"
    route_calls = ("add",)
    route_names = (
        "Register*Server",
        "New*Handler",
        "New*HandlerSimple",
        "add_*_to_server",
        "addService",
        "service",
        "rpc",
    )

    def routes_of_calls(self, file: TracedFile) -> Iterable[Finding]:
        from callsite.models.grpc.servers import routes_in

        return routes_in(file)

    schema_files = rf".*\.proto|{GENERATED_FILES}"

    def method_names(self, unit: Unit, body: Body) -> Iterable[str]:
        from callsite.models.grpc.clients import method_names

        return method_names(unit, body)

    def requests_of_methods(self, file: TracedFile) -> Iterable[Request]:
        from callsite.models.grpc.clients import requests_in

        return requests_in(file)


MODEL = Grpc()
