"""The model of Django REST framework."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.rest_framework import members
from callsite.models.rest_framework.classes import SERIALIZERS, VIEWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework
    from callsite.resolve.hooks import Hooks

_BASES = {
    VIEWS: members.VIEW,
    SERIALIZERS: members.SERIALIZER,
    r"rest_framework\.permissions\.(BasePermission|Is\w+|AllowAny)": members.PERMISSION,
}


class RestFramework(Model):
    packages = ("rest_framework",)

    base_members = _BASES
    plain_bases = "|".join(_BASES)
    inert_decorators = r"rest_framework\.decorators\.(api_view|\w+_classes|schema)"
    plain_takers = rf"rest_framework\.(response|routers|exceptions|reverse)\..*|{VIEWS}\.\w+"

    def hooks(self) -> Hooks | None:
        from callsite.models.rest_framework.hooks import RestFrameworkHooks

        return RestFrameworkHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.rest_framework.routers import REST_FRAMEWORK

        return (REST_FRAMEWORK,)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.rest_framework.clients import TEST_CLIENT, URLS

        return URLS, TEST_CLIENT


MODEL = RestFramework()
