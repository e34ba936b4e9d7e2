"""The model of the MCP SDK for Python."""

from __future__ import annotations

from callsite.models.model import Model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from callsite.models.patterns import Framework


class Mcp(Model):
    packages = ("mcp", "fastmcp")

    def entry_points(self) -> tuple[Framework, ...]:
        from callsite.models.mcp_python.entry_points import MCP

        return (MCP,)


MODEL = Mcp()
