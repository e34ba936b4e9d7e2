"""The model of Go's `net/http`."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework


class NetHttp(Model):
    packages = ("net/http",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.net_http.entry_points import NET_HTTP

        return (NET_HTTP,)

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.net_http.clients import HTTPTEST, NET_HTTP

        return HTTPTEST, NET_HTTP


MODEL = NetHttp()
