"""The frameworks of JavaScript and TypeScript."""

from callsite.facts.files import HOLE
from callsite.features.entrypoints.patterns import VERB, Arg, Attribute, Framework, Pattern, first_word
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options all"
_FIRST, _LAST = Arg(0), Arg(-1)

COMMANDER = Framework(
    "commander",
    ObjectKind.COMMAND,
    ("commander", "@commander-js/extra-typings"),
    (
        Pattern("Command createCommand", makes="commander", name=_FIRST),
        Pattern("command", on="commander", makes="commander", declares=True, name=_FIRST),
        Pattern("name", on="commander", name=_FIRST),
        Pattern("action", on="commander", handler=_FIRST),
        Pattern("addCommand", on="commander", mounts=_FIRST),
    ),
    (Attribute("program", "commander"), Attribute(".", "commander")),
    spell=first_word,
)

EXPRESS = Framework(
    "express",
    ObjectKind.ROUTE,
    ("express",),
    (
        Pattern(". Router Express Application IRouter", makes="express"),
        Pattern(
            _VERBS, on="express", declares=True, name=_FIRST, method=VERB, handler=Arg(1, rest=True), needs_handler=True
        ),
        Pattern("route", on="express", makes="express-route", name=_FIRST),
        Pattern(_VERBS, on="express-route", declares=True, method=VERB, handler=Arg(0, rest=True)),
        Pattern("use", on="express", mounts=Arg(0, rest=True), at=_FIRST),
    ),
    trailing_slash=False,
)

NEST = Framework(
    "nestjs",
    ObjectKind.ROUTE,
    ("@nestjs/common", "@nestjs/core"),
    (
        Pattern("NestFactory.create", makes="nestjs", holds_folder=True),
        Pattern("setGlobalPrefix", on="nestjs", name=_FIRST),
        Pattern("Controller", makes="nestjs-controller", name=Arg(0, "path")),
        Pattern(_VERBS.title(), declares=True, name=_FIRST, method=VERB),
        Pattern("Sse", declares=True, name=_FIRST, method="GET"),
    ),
    trailing_slash=False,
)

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

FRAMEWORKS = (COMMANDER, EXPRESS, NEST, MCP)
