"""The calls that declare tools in the MCP SDK for TypeScript."""

from callsite.facts.files import HOLE
from callsite.models.patterns import Arg, Attribute, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_FIRST, _LAST = Arg(0), Arg(-1)

MCP = Framework(
    "mcp",
    ObjectKind.TOOL,
    ("@modelcontextprotocol/sdk", "@modelcontextprotocol/server"),
    (
        Pattern("McpServer Server", makes="mcp"),
        Pattern("tool registerTool", on="mcp", declares=True, name=_FIRST, handler=_LAST),
        Pattern(
            "setRequestHandler",
            on="mcp",
            declares=True,
            name=HOLE,
            handler=_LAST,
            first_argument="CallToolRequestSchema",
        ),
    ),
    (Attribute("server", "mcp", on="mcp"),),
)
