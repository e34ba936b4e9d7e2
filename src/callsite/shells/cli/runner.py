"""Runs one command line: finds the operation, calls it, prints its result, and gives the exit status."""

from __future__ import annotations

import gc
import os
import sys

from callsite.api.registry import format_names, renderer
from callsite.api.table import WIRING
from callsite.index.progress import terminal_progress
from callsite.schema.refusals import Refusal
from callsite.shells.cli.commands import COMMANDS
from callsite.shells.cli.parser import UsageError, find_command, nearest, parse, split_command
from callsite.shells.cli.session import CommandSession
from callsite.text.lines import harmless, refusal_text, rendered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from callsite.operations.declaration import Operation
    from callsite.text.lines import Renderer

ANSWERED, REFUSED, BAD_USAGE, INTERRUPTED = 0, 1, 2, 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _write_any_text()
    try:
        status = _answer_or_refuse(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has all that it wants. Python would flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ANSWERED
    except OSError as error:
        print(harmless(f"error: cannot write the answer: {error.strerror}"), file=sys.stderr)
        return REFUSED
    return status


def script() -> int:
    """Runs `main` in a process of its own, and rarely collects garbage: most of its objects last until it ends."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = main()
    gc.freeze()
    return status


def _write_any_text() -> None:
    """Makes the output UTF-8 whatever the locale says, except on a terminal, which shows what it can."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", write_through=stream is sys.stderr)


def _write_exact_bytes() -> None:
    """Makes the output keep line ends, and write surrogates as the bytes that they stand for, as a patch needs."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")


def _answer_or_refuse(words: list[str]) -> int:
    try:
        return _answer(words)
    except Refusal as refusal:
        if "--json" in words[: words.index("--") if "--" in words else None]:
            _print(_json(refusal.to_json()))
        else:
            print(*map(harmless, refusal_text(refusal)), sep="\n", file=sys.stderr)
        return BAD_USAGE if isinstance(refusal, UsageError) else REFUSED


def _answer(words: list[str]) -> int:
    if words[:1] == ["__complete"]:
        from callsite.shells.cli.completions import completions

        _print(completions(words[1:]))
        return ANSWERED
    leading, rest = split_command(words)
    if rest[:1] == ["help"]:
        leading, rest = [*leading, "--help"], rest[1:]
    operation = find_command(rest)
    if operation is None:
        return _without_command(leading, rest)
    values = parse(operation, leading + rest[len(operation.words) :])
    if values.pop("help", False):
        from callsite.shells.cli.help import command_help

        _print(command_help(operation))
        return ANSWERED
    format_name = values.pop("format", None)
    render = _chosen_renderer(operation, values.pop("json", False), format_name)
    values = {**operation.format_defaults.get(format_name, {}), **values}
    scope = {name: values.pop(name) for name in operation.scope if name in values}
    root = values.pop("root", None)
    session = CommandSession(root, wiring=WIRING, progress=terminal_progress(), stdout_is_data=bool(render), **scope)
    session.has_given_root = root is not None
    result = session.run(operation, values)
    if operation.command in COMMANDS and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True)  # such a command may run for hours, and its reader must not wait
    if render not in (None, _json):
        _write_exact_bytes()
    _print(rendered(render, result) if render else map(harmless, rendered(operation.text, result)))
    return operation.status(result) if operation.status else ANSWERED


def _chosen_renderer(operation: Operation, as_json: bool, name: str | None) -> Renderer | None:
    """Returns the renderer that the flags ask for, or None for the text form."""
    if name in (None, "text", "json"):
        return _json if as_json or name == "json" else None
    found = renderer(operation, name or "")
    if found is None:
        known = ", ".join(["text", "json", *format_names(operation)])
        raise UsageError(f'{operation.command} has no format "{name}". It has: {known}')
    return _json if as_json else found


def _without_command(flags: list[str], words: list[str]) -> int:
    if "--version" in flags:
        from callsite.release import __version__

        _print([f"callsite {__version__}"])
        return ANSWERED
    from callsite.shells.cli.help import all_commands, commands_help

    commands = all_commands()
    group = [command for command in commands if command.words[:1] == words[:1]] if words else commands
    named = [word for word in words[:2] if not word.startswith("-")]
    if not group or len(named) > 1:
        asked = " ".join(named if group else named[:1])
        hint = nearest(asked, [command.command for command in commands])
        raise UsageError(f'unknown command "{asked}"{hint}. `callsite --help` lists them')
    _print(commands_help(group))
    return ANSWERED if {"--help", "-h"} & {*flags, *words} else BAD_USAGE


def _json(result: Any) -> Iterator[str]:
    import json

    if not hasattr(result, "__next__"):
        yield json.dumps(result, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
        return
    yield "["
    for position, record in enumerate(result):
        yield ("," if position else " ") + json.dumps(record, ensure_ascii=False)
    yield "]"


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        sys.stdout.write(line + "\n")
