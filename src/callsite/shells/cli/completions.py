"""Answers a shell's request to complete the last word of a command line."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from callsite.api.registry import format_names
from callsite.api.table import WIRING
from callsite.graph.hierarchy import members_of
from callsite.operations.declaration import Operation, Parameter
from callsite.operations.session import Session
from callsite.schema.refusals import Refusal
from callsite.shells.cli.help import all_commands, offered
from callsite.shells.cli.parser import FORMAT, ROOT, find_command, split_command

MAX_COMPLETIONS = 200
_SELECTORS = ("SELECTOR", "FROM", "TO")


def completions(words: Sequence[str]) -> list[str]:
    *before, current = words or [""]
    try:
        found = {word for word in _choices(before, current) if word.startswith(current) and word.isprintable()}
    except Refusal:
        return []
    return sorted(found)[:MAX_COMPLETIONS]


def _choices(before: list[str], current: str) -> Iterable[str]:
    if before[-1:] == [ROOT.flag] or "--" in before:
        return ()
    _, rest = split_command(before)
    operation = find_command(rest)
    if operation is None:
        return (command.words[len(rest)] for command in all_commands() if command.words[:-1][: len(rest)] == rest)
    flags = {parameter.flag: parameter for parameter in offered(operation) if not parameter.positional}
    if (flag := flags.get(before[-1])) and flag.type is not bool:
        return _values(operation, flag)
    if current.startswith("-"):
        return flags
    positionals = [parameter for parameter in operation.parameters if parameter.positional]
    if current and any(parameter.metavar in _SELECTORS for parameter in positionals):
        return _names(before[before.index(ROOT.flag) + 1] if ROOT.flag in before else None, current)
    return (choice for parameter in positionals for choice in parameter.choices)


def _values(operation: Operation, flag: Parameter) -> Iterable[str]:
    return ["text", "json", *format_names(operation)] if flag is FORMAT else flag.choices


def _names(root: str | None, current: str) -> list[str]:
    """Completes a symbol's name from the index as it is, since a key press must not start a build."""
    session = Session(root, wiring=WIRING, no_sync=True)
    if not os.path.exists(session.index.path()):
        return []
    try:
        owner, dot, _ = current.rpartition(".")
        if not dot:
            return session.reads.names()
        return [f"{owner}.{member.name}" for member in members_of(session.reads, session.select(owner)[0])]
    finally:
        session.close()
