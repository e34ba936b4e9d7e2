"""Patterns for the names of FastAPI and Starlette, as they are resolved."""

ROUTER = r"(fastapi|starlette)(\.\w+)?\.(FastAPI|APIRouter|Starlette|Router)"
ROUTE = r"get|post|put|patch|delete|head|options|trace|websocket|(api_|websocket_)?route"
