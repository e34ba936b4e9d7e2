"""The model of Vue Router."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Client
    from callsite.models.routes import Route, TracedFile


class VueRouter(Model):
    packages = ("vue-router",)
    route_calls = ("createRouter", "vue-router")

    def routes_of_calls(self, file: TracedFile) -> Iterable[Route]:
        from callsite.models.vue_router.records import routes_of_calls

        return routes_of_calls(file)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.vue_router.links import NAVIGATION

        return (NAVIGATION,)


MODEL = VueRouter()
