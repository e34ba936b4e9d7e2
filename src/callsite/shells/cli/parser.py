"""Reads a command line against one operation's declaration.

It is not `argparse`, which takes longer to import and set up than most queries take to answer.
"""

from __future__ import annotations

from callsite.api.registry import find_operation
from callsite.operations.declaration import Argument, Parameter
from callsite.operations.session import SCOPE_ARGUMENTS
from callsite.schema.refusals import Refusal
from callsite.shells.cli.commands import COMMANDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from callsite.operations.declaration import Operation


def _flag(name: str, annotation: str, help: str, metavar: str | None = None) -> Parameter:
    return Parameter(name, annotation, False, False if annotation == "bool" else None, Argument(help, metavar=metavar))


ROOT = _flag("root", "str", "The repository. By default the enclosing git worktree, else this folder.", "DIR")
JSON = _flag("json", "bool", "Print one JSON document.")
FORMAT = _flag("format", "str", "Print in another format.")
HELP = _flag("help", "bool", "Describe the command.")
SHELL_FLAGS = (ROOT, JSON, FORMAT, HELP)


class UsageError(Refusal):
    """A command line that cannot be read."""

    def __init__(self, message: str) -> None:
        super().__init__("invalid_argument", message)


def split_command(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The flags that stand before the command's name, and the rest."""
    count = 0
    while count < len(words) and words[count].startswith("-"):
        count += 2 if words[count] == ROOT.flag else 1
    return list(words[:count]), list(words[count:])


def find_command(words: Sequence[str]) -> Operation | None:
    return find_operation(words) or find_operation(words, COMMANDS)


def flags_of(operation: Operation) -> list[Parameter]:
    own = [parameter for parameter in operation.parameters if not parameter.positional]
    return [*own, *(SCOPE_ARGUMENTS[name] for name in operation.scope), *SHELL_FLAGS]


def parse(operation: Operation, words: Sequence[str]) -> dict[str, Any]:
    """The values that were given, by parameter name. Flags may stand anywhere before a `--`."""
    flags = {parameter.flag: parameter for parameter in flags_of(operation)} | {"-h": HELP}
    values: dict[str, Any] = {}
    plain: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            plain.extend(rest)
        elif word.startswith("-") and word != "-" and " " not in word.partition("=")[0]:
            _read_flag(flags, word, rest, values)
        else:
            plain.append(word)
    if not values.get(HELP.name):
        _read_positionals(operation, plain, values)
    return values


def _read_flag(flags: dict[str, Parameter], word: str, rest: Iterator[str], values: dict[str, Any]) -> None:
    name, equals, attached = word.partition("=")
    if name not in flags:
        hint = nearest(name, list(flags)) or ". Put -- before text that starts with a dash"
        raise UsageError(f"unknown option {name}{hint}")
    parameter = flags[name]
    if parameter.type is bool:
        if equals:
            raise UsageError(f"{name} takes no value")
        values[parameter.name] = True
        return
    text = attached if equals else next(rest, None)
    if text is None or (not equals and text in flags):
        raise UsageError(f"{name} needs a value: {name} {parameter.metavar}")
    value = _converted(parameter, text)
    values[parameter.name] = [*values.get(parameter.name, ()), value] if parameter.many else value


def _read_positionals(operation: Operation, words: list[str], values: dict[str, Any]) -> None:
    for parameter in operation.parameters:
        if parameter.positional and words:
            taken = [_converted(parameter, word) for word in (words if parameter.many else words[:1])]
            values[parameter.name] = taken if parameter.many else taken[0]
            words = words[len(taken) :]
        if parameter.required and parameter.name not in values:
            raise UsageError(
                f"{operation.command} needs {parameter.metavar if parameter.positional else parameter.flag}"
            )
    if words:
        raise UsageError(f'{operation.command} does not expect "{words[0]}". Quote text that holds spaces')


def _converted(parameter: Parameter, text: str) -> object:
    try:
        value = parameter.type(text)
    except ValueError:
        raise UsageError(f'{parameter.flag} needs a number, not "{text}"') from None
    try:
        parameter.checked(value)
    except Refusal as refusal:
        raise UsageError(refusal.message) from None
    return value


def nearest(word: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches

    return "".join(f" (did you mean {match}?)" for match in get_close_matches(word, known, 1))
