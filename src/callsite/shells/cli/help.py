"""The text of `--help`, made from the declarations."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from callsite.api.registry import all_operations, format_names
from callsite.operations.declaration import Operation, Parameter
from callsite.shells.cli.commands import COMMANDS
from callsite.shells.cli.parser import FORMAT, flags_of

MAX_WIDTH = 110
MAX_TERM_WIDTH = 28
SELECTORS = (
    "A SELECTOR is a name (Client.get, os.getenv), PATH:LINE, PATH:LINE:COLUMN, symbol:PATH#NAME, file:PATH, dir:PATH, "
    "module:NAME, or command:NAME."
)


def all_commands() -> list[Operation]:
    return sorted([*all_operations(), *all_operations(COMMANDS)], key=lambda found: found.words)


def usage(operation: Operation) -> str:
    words = ["callsite", operation.command]
    for parameter in operation.parameters:
        if parameter.positional or parameter.required:
            words.append(term(parameter) if parameter.required else f"[{term(parameter)}]")
    return " ".join(words)


def term(parameter: Parameter) -> str:
    """How a parameter is written on the command line."""
    if parameter.positional:
        return f"{parameter.metavar}..." if parameter.many else parameter.metavar
    return parameter.flag if parameter.type is bool else f"{parameter.flag} {parameter.metavar}"


def meaning(operation: Operation, parameter: Parameter) -> str:
    choices = format_names(operation) if parameter is FORMAT else parameter.choices
    parts = [parameter.help]
    if choices:
        parts.append(f"One of: {', '.join(choices)}.")
    if parameter.many and not parameter.positional:
        parts.append("May be repeated.")
    if parameter.default and parameter.type is not bool:
        parts.append(f"Default: {parameter.default}.")
    return " ".join(parts)


def offered(operation: Operation) -> list[Parameter]:
    """The arguments and flags that mean something for this command."""
    flags = [flag for flag in flags_of(operation) if flag is not FORMAT or format_names(operation)]
    return [*(parameter for parameter in operation.parameters if parameter.positional), *flags]


def command_help(operation: Operation) -> Iterator[str]:
    yield f"usage: {usage(operation)} [OPTIONS]"
    for paragraph in operation.description.split("\n\n"):
        yield ""
        yield paragraph if paragraph.startswith(" ") else textwrap.fill(paragraph, _width())
    yield ""
    yield from _glossary((term(parameter), meaning(operation, parameter)) for parameter in offered(operation))
    if any(parameter.metavar == "SELECTOR" for parameter in operation.parameters):
        yield ""
        yield textwrap.fill(SELECTORS, _width())


def commands_help(commands: Sequence[Operation]) -> Iterator[str]:
    yield "usage: callsite COMMAND [ARGUMENTS] [--root DIR] [--json]"
    yield ""
    yield from _glossary((command.command, command.summary) for command in commands)
    yield ""
    yield "Every question first brings the index up to date. `callsite COMMAND --help` describes a command."


def _glossary(entries: Iterable[tuple[str, str]]) -> Iterator[str]:
    listed = list(entries)
    width = min(MAX_TERM_WIDTH, max(len(name) for name, _ in listed))
    for name, text in listed:
        yield textwrap.fill(text, _width(), initial_indent=f"  {name:{width}}  ", subsequent_indent=" " * (width + 4))


def _width() -> int:
    return max(60, min(MAX_WIDTH, shutil.get_terminal_size((MAX_WIDTH, 0)).columns))
