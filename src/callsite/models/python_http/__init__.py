"""The model of Python's HTTP clients: Requests, HTTPX, aiohttp, urllib and urllib3."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client


class PythonHttp(Model):
    packages = ()

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.python_http.clients import CLIENTS

        return CLIENTS


MODEL = PythonHttp()
