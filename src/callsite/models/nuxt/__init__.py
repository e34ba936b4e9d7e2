"""The model of Nuxt, with its server, Nitro."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.nuxt.names import SCRIPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.routes import Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World


class Nuxt(Model):
    packages = ("nuxt", "#app", "#components", "#imports")
    files = f".*{SCRIPT}"
    route_files = f"(?:.*/)?(?:pages|api|routes)/.*{SCRIPT}"

    def hooks(self) -> Hooks:
        from callsite.models.nuxt.hooks import NuxtHooks

        return NuxtHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.nuxt.file_routes import routes_in

        return routes_in(w, unit, body)


MODEL = Nuxt()
