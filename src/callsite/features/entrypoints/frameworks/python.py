"""Python's frameworks."""

import re

from callsite.facts.files import HOLE
from callsite.features.entrypoints.patterns import VERB, Arg, Attribute, Framework, Pattern
from callsite.schema.vocabulary import ObjectKind

_VERBS = "get post put patch delete head options trace"
_NAME = Arg(0, "name")
_METHODS = Arg("methods")


def _dashed(function: str) -> str:
    return function.lower().replace("_", "-")


CLICK = Framework(
    "click",
    ObjectKind.COMMAND,
    ("click", "rich_click", "asyncclick"),
    (
        Pattern("command group", makes="click", declares=True, name=_NAME),
        Pattern("Group", makes="click", name=_NAME, mounts=Arg(1, "commands")),
        Pattern("Command", makes="click", declares=True, name=_NAME, handler=Arg(2, "callback")),
        Pattern("command group", on="click", makes="click", declares=True, name=_NAME),
        Pattern("add_command", on="click", mounts=Arg(0, "cmd"), at=Arg(1, "name"), renames=True),
    ),
    name_from_handler=lambda function: re.sub(r"-(command|cmd|group|grp)$", "", _dashed(function)),
)

TYPER = Framework(
    "typer",
    ObjectKind.COMMAND,
    ("typer",),
    (
        Pattern("Typer", makes="typer", name=Arg("name"), handler=Arg("callback")),
        Pattern("run", declares=True, handler=Arg(0, "function")),
        Pattern("command", on="typer", declares=True, name=_NAME),
        Pattern("callback", on="typer"),
        Pattern("add_typer", on="typer", mounts=Arg(0, "typer_instance"), at=Arg("name"), renames=True),
    ),
    name_from_handler=_dashed,
)

ARGPARSE = Framework(
    "argparse",
    ObjectKind.COMMAND,
    ("argparse",),
    (
        Pattern("ArgumentParser _SubParsersAction", makes="argparse"),
        Pattern("add_parser", on="argparse", makes="argparse", declares=True, name=_NAME),
        Pattern("set_defaults", on="argparse", handler=Arg(0, rest=True)),
    ),
)

_RULE = Arg(0, "rule")
FLASK = Framework(
    "flask",
    ObjectKind.ROUTE,
    ("flask", "quart"),
    (
        Pattern("Flask Quart", makes="flask"),
        Pattern("Blueprint", makes="flask", name=Arg(5, "url_prefix")),
        Pattern("route", on="flask", declares=True, name=_RULE, method=_METHODS, default_method="GET"),
        Pattern(_VERBS, on="flask", declares=True, name=_RULE, method=VERB, needs_handler=True),
        Pattern(
            "add_url_rule",
            on="flask",
            declares=True,
            name=_RULE,
            method=_METHODS,
            default_method="GET",
            handler=Arg(2, "view_func"),
            needs_handler=True,
        ),
        Pattern("register_blueprint", on="flask", mounts=Arg(0, "blueprint"), at=Arg("url_prefix"), renames=True),
    ),
    view_methods=(*_VERBS.split(), "dispatch_request"),
)

FLASK_CLI = Framework(
    "flask-cli",
    ObjectKind.COMMAND,
    ("flask",),
    (
        Pattern("AppGroup FlaskGroup", makes="flask-cli", name=_NAME),
        Pattern("command group", on="flask-cli", makes="flask-cli", declares=True, name=_NAME),
        Pattern("add_command", on="flask-cli", mounts=Arg(0, "cmd"), at=Arg(1, "name"), renames=True),
    ),
    (Attribute("cli", "flask-cli", on="flask"),),
    name_from_handler=CLICK.name_from_handler,
)

_PATH = Arg(0, "path")
FASTAPI = Framework(
    "fastapi",
    ObjectKind.ROUTE,
    ("fastapi",),
    (
        Pattern("FastAPI APIRouter", makes="fastapi", name=Arg("prefix")),
        Pattern(_VERBS, on="fastapi", declares=True, name=_PATH, method=VERB, needs_handler=True),
        Pattern("websocket", on="fastapi", declares=True, name=_PATH, method="WEBSOCKET"),
        Pattern(
            "api_route add_api_route route add_route",
            on="fastapi",
            declares=True,
            name=_PATH,
            method=_METHODS,
            default_method="GET",
            handler=Arg(1, "endpoint"),
        ),
        Pattern("include_router", on="fastapi", mounts=Arg(0, "router"), at=Arg("prefix")),
        Pattern("mount", on="fastapi", mounts=Arg(1, "app"), at=_PATH),
    ),
)

_VIEW = Arg(1, "view")
DJANGO = Framework(
    "django",
    ObjectKind.ROUTE,
    ("django.urls", "django.conf.urls"),
    (
        Pattern("path re_path url", makes="django", declares=True, name=Arg(0, "route"), handler=_VIEW, mounts=_VIEW),
        Pattern("include", makes="django", mounts=Arg(0, "arg"), only_wraps=True),
    ),
    spell=lambda route: route.removeprefix("^").removesuffix("$"),
    view_methods=(*_VERBS.split(), "dispatch"),
)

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

FRAMEWORKS = (FLASK_CLI, CLICK, TYPER, ARGPARSE, FLASK, FASTAPI, DJANGO, MCP)
