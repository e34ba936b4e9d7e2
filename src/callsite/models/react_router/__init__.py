"""The model of React Router, as a library and as a framework, and of Remix, which that framework grew from."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.clients import Client
    from callsite.models.routes import Mount, Route, TracedFile
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World


class ReactRouter(Model):
    packages = ("react-router", "react-router-dom", "@react-router")
    files = r"(.*/)?(routes(/.*)?|root|entry\.(client|server))\.[jt]sx?"
    route_calls = (
        "createBrowserRouter", "createHashRouter", "createMemoryRouter", "BrowserRouter", "HashRouter", "Router",
        "useRoutes", "Route", "route", "index", "layout", "prefix",
    )  # fmt: skip

    def hooks(self) -> Hooks:
        from callsite.models.react_router.route_modules import RouterHooks

        return RouterHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.react_router.flat_routes import routes_in

        return routes_in(w, unit)

    def routes_of_calls(self, file: TracedFile) -> Iterable[Route | Mount]:
        from callsite.models.react_router.route_config import configured_routes
        from callsite.models.react_router.route_objects import element_routes, object_routes

        return (*object_routes(file), *element_routes(file), *configured_routes(file))

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.react_router.links import LINKS

        return (LINKS,)


MODEL = ReactRouter()
