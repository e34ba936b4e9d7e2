"""The model of Celery."""

from __future__ import annotations

from callsite.models.celery.classes import TASK_CLASSES, TASK_MEMBERS
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.facts.files import Body
    from callsite.models.routes import Route
    from callsite.resolve.hooks import Hooks
    from callsite.resolve.units import Unit, World


class Celery(Model):
    packages = ("celery",)
    files = r"(.*/)?\w*(celery|tasks)\w*(/.*)?\.py"
    route_calls = ("task", "shared_task")

    base_members = {TASK_CLASSES: TASK_MEMBERS.replace(" ", "|")}
    plain_decorators = r".*\.connect"
    plain_takers = rf"{TASK_CLASSES}\.\w+|.*\.(send_task|shared_task|task)"

    def hooks(self) -> Hooks | None:
        from callsite.models.celery.hooks import CeleryHooks

        return CeleryHooks()

    def routes_in(self, w: World, unit: Unit, body: Body) -> Iterable[Route]:
        from callsite.models.celery.tasks import entry_points

        return entry_points(w, unit, body)


MODEL = Celery()
