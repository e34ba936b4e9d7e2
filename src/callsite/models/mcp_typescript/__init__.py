"""The model of the MCP SDK for TypeScript."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Mcp(Model):
    packages = ("@modelcontextprotocol",)

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.mcp_typescript.entry_points import MCP

        return (MCP,)


MODEL = Mcp()
