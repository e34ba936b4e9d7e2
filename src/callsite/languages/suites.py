"""The terms in which a language describes its tests and their runners, and what the runners' commands share."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

MAX_COMMAND_CHARS = 1200
"""Where a precise command would be longer, it runs a few more tests."""

Lines = Callable[[str], Sequence[str] | None]
"""Gives the lines of a file of the project, or None if it has no such file."""


class Symbol(Protocol):
    """A file, or a symbol in it, as the graph has it."""

    id: int
    parent: int | None
    path: str
    name: str
    symbol_kind: str | None
    flags: int

    @property
    def is_test(self) -> bool: ...

    @property
    def is_parsed(self) -> bool: ...


class Test(NamedTuple):
    """A test, a class of tests, or a whole file."""

    path: str
    name: str | None
    """What the runner calls it. None if it can only be run with its file."""
    size: int
    """How many tests it holds."""
    starts: Sequence[int] = ()
    """The ids of the symbols that the runner calls after it has loaded the file."""


class Runner(NamedTuple):
    name: str
    folder: str
    """Where it is started."""
    command: Callable[[Runner, Sequence[Test], Sequence[Test]], list[str]]
    """Gives the arguments that run the chosen tests, out of all that the runner has."""


def whole_file(file: Symbol, symbols: Sequence[Symbol]) -> Iterator[Test]:
    tests = [symbol for symbol in symbols if symbol.is_test]
    if tests or (file.is_test and file.is_parsed):
        size = sum(test.symbol_kind in ("function", "method") for test in tests)
        yield Test(file.path, None, max(1, size), [test.id for test in tests])


def seen_from(folder: str, path: str) -> str:
    return posixpath.relpath(path or ".", folder or ".")


def not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def length_of(arguments: Iterable[str]) -> int:
    return sum(len(argument) + 1 for argument in arguments)


def covering(chosen: list[str], every: list[str]) -> list[str]:
    """Returns files and folders that hold the chosen files. An empty list stands for all, as it does to a runner."""
    if len(chosen) == len(every):
        return []
    unwanted = Counter(folder for path in set(every) - set(chosen) for folder in _folders_above(path))
    paths = set(chosen)
    while True:
        saved = Counter[str]()
        for path in paths:
            saved.update(dict.fromkeys(_folders_above(path), len(path) + 1))
        folders = [folder for folder in saved if sum(path.startswith(folder + "/") for path in paths) > 1]
        best = min(folders, key=lambda f: (unwanted[f] / saved[f], -len(f), f), default=None)
        if best is None or (unwanted[best] and length_of(paths) <= MAX_COMMAND_CHARS):
            return sorted(paths)
        paths = {path for path in paths if not path.startswith(best + "/")} | {best}
        for above in _folders_above(best):
            unwanted[above] -= unwanted[best]


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
