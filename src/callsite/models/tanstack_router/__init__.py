"""The model of TanStack Router's file routes."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Client
    from callsite.models.routes import Route, TracedFile
    from callsite.resolve.hooks import Hooks


class TanStackRouter(Model):
    packages = ("@tanstack/react-router", "@tanstack/solid-router")
    route_calls = ("createFileRoute", "createLazyFileRoute")

    def hooks(self) -> Hooks:
        from callsite.models.tanstack_router.routes import RouterHooks

        return RouterHooks()

    def routes_of_calls(self, file: TracedFile) -> Iterable[Route]:
        from callsite.models.tanstack_router.routes import file_routes

        return file_routes(file)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.tanstack_router.links import LINKS

        return (LINKS,)


MODEL = TanStackRouter()
