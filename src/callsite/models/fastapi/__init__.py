"""The model of FastAPI, and of Starlette beneath it."""

from __future__ import annotations

from callsite.models.fastapi.names import ROUTE, ROUTER
from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.clients import Client
    from callsite.models.patterns import Framework
    from callsite.resolve.hooks import Hooks

_MIDDLEWARE = r"starlette\.middleware\.base\.BaseHTTPMiddleware"
_ENDPOINT = r"starlette\.endpoints\.(HTTP|WebSocket)Endpoint"
_EXCEPTION = r"(fastapi|starlette)(\.exceptions)?\.(HTTP|WebSocket)Exception"
_SCHEME = r"fastapi\.security(\.\w+)?\.(OAuth2\w*|HTTP(Base|Basic|Bearer|Digest)|APIKey\w+|OpenIdConnect)"


class FastApi(Model):
    packages = ("fastapi", "starlette")
    files = r"(?s)(.*/)?(api|app|application|asgi|main|server|index)\.py"

    base_members = {
        _MIDDLEWARE: "dispatch|dispatch_func|app",
        _ENDPOINT: "get|head|post|put|patch|delete|options|dispatch|method_not_allowed|decode|encoding|on_\\w+",
        _EXCEPTION: "status_code|detail|headers|code|reason",
        _SCHEME: "model|scheme_name|auto_error|realm|check_api_key|make_\\w+",
    }
    plain_bases = "|".join(base_members)
    plain_decorators = rf"{ROUTER}\.(middleware|exception_handler|on_event|{ROUTE})"
    plain_takers = (
        rf"{ROUTER}(\.(middleware|(add_)?exception_handler|add_event_handler|include_router|(add_)?({ROUTE})))?"
        rf"|fastapi(\.\w+)?\.(Depends|Security|jsonable_encoder)|{_EXCEPTION}"
        r"|(fastapi|starlette)(\.\w+)?\.(BackgroundTasks?(\.add_task)?|\w*JSONResponse|TestClient)"
    )

    def hooks(self) -> Hooks | None:
        from callsite.models.fastapi.hooks import FastApiHooks

        return FastApiHooks()

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.fastapi.entry_points import FASTAPI, STARLETTE

        return FASTAPI, STARLETTE

    def clients(self) -> tuple[Client, ...]:
        from callsite.models.fastapi.clients import REDIRECTS, TEST_CLIENT, URLS

        return URLS, REDIRECTS, TEST_CLIENT


MODEL = FastApi()
