"""The model of the clients that are generated from an OpenAPI description."""

from __future__ import annotations

from callsite.models.model import Model
from callsite.models.openapi_clients.marks import MARKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from callsite.models.clients import Client, Request, RequestingFile


class OpenApiClients(Model):
    packages = ("@hey-api", "openapi-fetch", "openapi-react-query")
    request_files = r".*\.[cm]?[jt]sx?"
    request_marks = MARKS

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.openapi_clients.typed_paths import OPENAPI_FETCH, OPENAPI_QUERY

        return OPENAPI_FETCH, OPENAPI_QUERY

    def requests_in(self, file: RequestingFile) -> Iterable[Request]:
        from callsite.models.openapi_clients.generated import operations

        return operations(file)

    def is_transport(self, text: str) -> bool:
        from callsite.models.openapi_clients.generated import is_runtime

        return is_runtime(text)


MODEL = OpenApiClients()
