"""Operations as MCP tools, and their results as an agent's text. Nothing here knows the SDK."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from callsite.api.registry import all_operations
from callsite.operations.declaration import SHARED_ARGUMENTS, Operation, Parameter
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.text.lines import harmless, refusal_text, rendered

MAX_TOOL_LIST_CHARS = 10_000
MAX_ANSWER_CHARS = 8_000
MAX_RAISED_CHARS = 100_000
"""The cap on an answer for which the agent raised a limit itself."""
WARNINGS_FIELD = "warnings"
_RAISES = ("limit", "budget", "full")
_ENDING_LINES = 6
_JSON = "json"
_ACTION = "action"
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}

# What all tools share is said once, here, since a tool list is paid for in every conversation.
INSTRUCTIONS = """\
A code graph of this repository. Every answer reflects the files as they are now, so there is nothing to refresh.
For who calls, uses or depends on a symbol, ask here before grep: answers list what they could not decide.
A symbol is a name (send, Client.send, pkg.Client.send, os.getenv), path:line, a file, a folder, or a printed selector.
Shared arguments: limit, depth and budget (in tokens) raise a cut; no_tests leaves test code out; confidence \
same_module or fuzzy_name adds guesses by name; json gives structured output. Where an answer suggests --limit or the \
like, pass that argument."""


class Answer(NamedTuple):
    text: str
    is_error: bool = False
    data: dict[str, Any] | None = None


class Group(NamedTuple):
    """One tool for the commands that share a first word. Its `action` is the second word. Arguments are listed once."""

    name: str
    actions: dict[str, Operation]

    def chosen(self, arguments: Mapping[str, Any]) -> tuple[Operation, Mapping[str, Any]]:
        rest = dict(arguments)
        if (action := str(rest.pop(_ACTION, None))) not in self.actions:
            raise Refusal("invalid_argument", f"{self.name} needs an {_ACTION}: {', '.join(self.actions)}")
        return self.actions[action], rest


def tools(scope: Iterable[str] = ()) -> dict[str, Operation | Group]:
    """Returns the tools that work under these scope arguments, by name."""
    found: dict[str, Operation | Group] = {}
    groups: dict[str, Group] = {}
    for operation in (operation for operation in all_operations() if operation.mcp and {*scope} <= {*operation.scope}):
        match operation.words:
            case [name, action]:
                groups.setdefault(name, Group(name, {})).actions[action] = operation
            case _:
                found[operation.name] = operation
    return {**found, **groups}


def definition(tool: Operation | Group) -> dict[str, Any]:
    """The tool as `tools/list` gives it."""
    if not isinstance(tool, Group):
        return _definition(tool)
    properties: dict[str, Any] = {_ACTION: {"type": "string", "enum": list(tool.actions)}}
    for operation in tool.actions.values():
        properties |= _definition(operation)["inputSchema"]["properties"]
    return {
        "name": tool.name,
        "description": " ".join(f"{action}: {operation.mcp}" for action, operation in tool.actions.items()),
        "inputSchema": {"type": "object", "properties": properties, "required": [_ACTION]},
    }


def _definition(operation: Operation) -> dict[str, Any]:
    offered = [parameter for parameter in operation.parameters if parameter.remote]
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {parameter.public_name: _property(operation, parameter) for parameter in offered}
        | {_JSON: {"type": "boolean"}},
    }
    if required := [parameter.public_name for parameter in offered if parameter.required]:
        schema["required"] = required
    tool = {"name": operation.name, "description": operation.mcp, "inputSchema": schema}
    return tool if operation.writes else tool | {"annotations": {"readOnlyHint": True}}


def _property(operation: Operation, parameter: Parameter) -> dict[str, Any]:
    item: dict[str, Any] = {"type": _JSON_TYPES[parameter.type]}
    if parameter.choices:
        item["enum"] = list(parameter.choices)
    found: dict[str, Any] = {"type": "array", "items": item} if parameter.many else item
    shared = SHARED_ARGUMENTS.get(parameter.name)
    if not (parameter.choices or shared):
        found["description"] = parameter.help
    if (default := operation.mcp_defaults.get(parameter.name)) is not None:
        found["default"] = default
    return found


def answer(
    session: Session, tool: Operation | Group, arguments: Mapping[str, Any], notices: Iterable[str] = ()
) -> Answer:
    warnings = list(notices)
    session.warn = warnings.append
    wants_data = arguments.get(_JSON) is True
    try:
        operation, arguments = tool.chosen(arguments) if isinstance(tool, Group) else (tool, arguments)
        result = session.run(operation, {**operation.mcp_defaults, **_by_python_name(operation, arguments)})
    except Refusal as refusal:
        text = _within([*map(harmless, refusal_text(refusal))], MAX_ANSWER_CHARS)
        return Answer(text, True, _with_warnings(refusal.to_json(), warnings) if wants_data else None)
    if wants_data:
        data = _with_warnings(result, warnings)
        return Answer(json.dumps(data, ensure_ascii=False, separators=(",", ":")), data=data)
    lines = [*(f"warning: {warning}" for warning in warnings), *rendered(operation.text, result)]
    chars = MAX_RAISED_CHARS if any(arguments.get(name) for name in _RAISES) else MAX_ANSWER_CHARS
    return Answer(_within("\n".join(map(harmless, lines)).split("\n"), chars))


def _with_warnings(data: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    """Adds the warnings as a field, since a host may show an agent the structured content and nothing else."""
    if not warnings:
        return data
    return {**data, WARNINGS_FIELD: [harmless(warning) for warning in warnings]}


def _by_python_name(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    names = {parameter.public_name: parameter.name for parameter in operation.parameters if parameter.remote}
    if unknown := arguments.keys() - {*names, _JSON}:
        raise Refusal("invalid_argument", f"{operation.name} takes no {min(unknown)!r}. It takes: {', '.join(names)}")
    return {names[name]: value for name, value in arguments.items() if name != _JSON and value is not None}


def _within(lines: list[str], chars: int) -> str:
    """Joins the lines, and cuts the middle if they are too long. An answer's last lines say what it could not see."""
    text = "\n".join(lines)
    if len(text) <= chars:
        return text
    ending = "\n".join(lines[-_ENDING_LINES:])[-chars // 4 :]
    notice = "\n… cut to fit: {} characters are left out here. Narrow the question, or pass a limit or budget.\n"
    start = text[: chars - len(ending) - len(notice) - 10]
    start = start.rpartition("\n")[0] or start
    return start + notice.format(len(text) - len(start) - len(ending)) + ending
