"""The model of Angular's injection by `inject`, and of its `HttpClient`."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.resolve.hooks import Hooks


class Angular(Model):
    packages = ("@angular",)

    def hooks(self) -> Hooks:
        from callsite.models.angular.hooks import AngularHooks

        return AngularHooks()

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.angular.clients import HTTP_CLIENT

        return (HTTP_CLIENT,)


MODEL = Angular()
