"""The model of Next.js."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.react import LIFECYCLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.clients import Client
    from callsite.models.routes import Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World


class NextJs(Model):
    packages = ("next",)
    files = r"(.*/)?((app|pages)/.*|middleware|proxy|instrumentation(-client)?|mdx-components)(\.\w+)?\.[jt]sx?"
    base_members = {r"next/(app|document)": LIFECYCLE}
    plain_takers = r"next/dynamic"

    def hooks(self) -> Hooks:
        from callsite.models.nextjs.hooks import NextHooks

        return NextHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.nextjs.routes import routes_in

        return routes_in(w, unit)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.nextjs.links import FORM, LINK, ROUTER, SERVER

        return LINK, FORM, ROUTER, SERVER


MODEL = NextJs()
