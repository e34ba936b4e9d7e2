"""The model of Spring: its container, its web frameworks and Spring Data."""

from __future__ import annotations

from callsite.models.annotations import AnnotationModel
from callsite.models.spring import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Client
    from callsite.models.patterns import Framework
    from callsite.models.routes import Route, TracedFile
    from callsite.resolve.hooks import Hooks


class Spring(AnnotationModel):
    packages = ("org.springframework", "org.aspectj.lang.annotation", "com.netflix.graphql.dgs")
    settings_files = r"(.*/)?src/main/resources/(config/)?application\.(properties|ya?ml)"
    route_calls = ("route", "router", "coRouter")

    marks = names.MARKS
    callbacks = names.CALLBACKS
    components = names.COMPONENTS
    data = names.DATA
    others = names.OTHERS
    base_members = names.BASE_MEMBERS
    plain_takers = names.PLAIN_TAKERS
    data_takers = names.DATA_TAKERS
    plain_bases = r"org\.springframework\..*(?<!Initializer)"

    def hooks(self) -> Hooks | None:
        from callsite.models.spring.container import SpringHooks

        return SpringHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.spring.entry_points import SCHEDULER, SPRING

        return SPRING, SCHEDULER

    def routes_of_calls(self, file: TracedFile) -> Iterable[Route]:
        from callsite.models.spring.router_functions import routes_in

        return routes_in(file)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.spring.clients import CLIENTS

        return CLIENTS


MODEL = Spring()
