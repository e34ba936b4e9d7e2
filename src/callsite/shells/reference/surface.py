"""Everything that outside programs may rely on, one name a line, so that a test can see when one goes."""

from __future__ import annotations

import ast
import collections.abc
import inspect
import sys
import typing
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import callsite
from callsite.api.registry import all_operations, format_names
from callsite.operations.declaration import Operation
from callsite.schema import refusals
from callsite.shells.cli.help import all_commands, offered
from callsite.shells.mcp.tools import definition, tools
from callsite.shells.web import answers


def surface() -> list[str]:
    names = [f"python callsite.{name}" for name in callsite.__all__]
    names += (f"python Graph({name})" for name in inspect.signature(callsite.Graph).parameters)
    names += (f"refusal {code}" for code in refusal_codes())
    for operation in all_operations():
        method = f"python Graph.{operation.function.__name__}"
        names += [method, *(f"{method}({parameter.name})" for parameter in operation.parameters)]
    for command in all_commands():
        names += _command_line(command)
        names += (f"json {command.command}: {field}" for field in result_fields(command))
    for name, tool in tools().items():
        names += [f"mcp {name}", *(f"mcp {name}({key})" for key in definition(tool)["inputSchema"]["properties"])]
    routes = {
        name: [one.public_name for one in found.parameters if one.remote] for name, found in answers.offered().items()
    }
    for name, keys in {**routes, **answers.OWN_ROUTES}.items():
        names += [f"http /api/{name}", *(f"http /api/{name}?{key}" for key in keys)]
    return sorted(set(names))


def _command_line(command: Operation) -> Iterator[str]:
    prefix = f"cli {command.command}"
    yield prefix
    yield from (f"{prefix} --format {name}" for name in format_names(command))
    for position, parameter in enumerate(offered(command), 1):
        written = f"{prefix} <{position}>" if parameter.positional else f"{prefix} {parameter.flag}"
        yield from (written, *(f"{written} {choice}" for choice in parameter.choices))


def refusal_codes() -> tuple[str, ...]:
    return typing.get_args(checker_view(refusals)["Code"])


def result_fields(operation: Operation) -> list[str]:
    """The keys of the result, with those of nested records after a dot."""
    names = checker_view(sys.modules[operation.function.__module__])
    return list(dict.fromkeys(_fields(eval(operation.function.__annotations__["return"], names), ())))


def _fields(annotation: Any, within: tuple[type, ...]) -> Iterator[str]:
    if not typing.is_typeddict(annotation):
        for argument in typing.get_args(annotation):
            yield from _fields(argument, within)
    elif annotation not in within:
        names = vars(collections.abc) | vars(typing) | checker_view(sys.modules[annotation.__module__])
        for name, held in typing.get_type_hints(annotation, localns=names).items():
            yield name
            yield from (f"{name}.{inner}" for inner in _fields(held, (*within, annotation)))


def checker_view(module: ModuleType) -> dict[str, Any]:
    """A module's names, with those that it defines only under `if TYPE_CHECKING` to start faster."""
    if module not in _views:
        names = _views[module] = dict(vars(module))
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                exec(compile(ast.Module(node.body, []), module.__name__, "exec"), names)
    return _views[module]


_views: dict[ModuleType, dict[str, Any]] = {}
