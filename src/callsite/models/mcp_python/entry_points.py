"""The calls that declare tools in the MCP SDK for Python."""

from callsite.facts.files import HOLE
from callsite.models.patterns import Arg, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_NAME = Arg(0, "name")

MCP = Framework(
    "mcp",
    ObjectKind.TOOL,
    ("mcp.server", "mcp.server.fastmcp", "fastmcp"),
    (
        Pattern("FastMCP MCPServer", makes="mcp"),
        Pattern("tool", on="mcp", declares=True, name=_NAME, handler=Arg(0)),
        Pattern("add_tool", on="mcp", declares=True, name=Arg(1, "name"), handler=Arg(0, "fn")),
        Pattern("Server", makes="mcp-server"),
        Pattern("call_tool", on="mcp-server", declares=True, name=HOLE, needs_handler=True),
    ),
    name_from_handler=str,
)
