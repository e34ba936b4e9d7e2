"""The model of gRPC, and of Connect, which serves the same services at the same paths."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.routes import Finding, TracedFile


class Grpc(Model):
    packages = (
        "google.golang.org/grpc", "connectrpc.com/connect", "github.com/bufbuild/connect-go", "grpc", "connectrpc",
        "@connectrpc", "@bufbuild", "@grpc/grpc-js", "grpc-web", "nice-grpc", "nice-grpc-web",
    )  # fmt: skip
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


MODEL = Grpc()
