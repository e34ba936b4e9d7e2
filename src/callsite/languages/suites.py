"""The terms in which a language describes its tests and their runners, and what the runners' commands share."""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from callsite.languages.folders import join, upwards

MAX_COMMAND_CHARS = 1200
"""Where a precise command would be longer, it runs a few more tests, or else is split into several."""
MAX_COMMANDS = 4
"""Rather than take more commands than this, a runner is given folders with many more tests."""
MAX_NAMED_FILES = 10
"""So few files are always named, which tells a reader more than their folder does."""

Command = list[str]


class Symbol(Protocol):
    """A file, or a symbol in it, as the graph has it."""

    id: int
    parent: int | None
    kind: str
    path: str
    name: str
    qualified_name: str
    symbol_kind: str | None
    flags: int
    line: int
    start_line: int
    end_line: int

    @property
    def folder(self) -> str: ...

    @property
    def is_test(self) -> bool: ...

    @property
    def is_parsed(self) -> bool: ...

    @property
    def is_outside(self) -> bool: ...


class Project(Hashable, Protocol):
    """What a language may ask of the project in order to find its tests."""

    def lines(self, path: str) -> Sequence[str] | None:
        """Returns the lines of any file, or None if there is no such file."""

    def text(self, path: str) -> str:
        """Returns the text of any file, which is empty if there is no such file."""

    def has(self, path: str) -> bool: ...

    def paths_ending(self, suffix: str) -> list[str]:
        """Returns the indexed files and the manifests whose names end in this."""

    def symbols(self, files: Iterable[Symbol]) -> dict[str, list[Symbol]]:
        """Returns the symbols of each file by its path, in the order in which they are written."""

    def members(self, holder: Symbol) -> Sequence[Symbol]:
        """Returns what is written directly in a file or a symbol, without the fixtures."""

    def ancestors(self, cls: Symbol) -> Sequence[Symbol]:
        """Returns a class's bases in the order of lookup. Outside ones come last."""

    def decorators(self, symbol: Symbol) -> list[str]:
        """Returns the names of a symbol's decorators, annotations or attributes, as they are written."""

    def imported(self, file: Symbol) -> Sequence[Symbol]:
        """Returns the files and the symbols of the project that a file imports at its top level."""

    def named(self, names: Collection[str]) -> Sequence[Symbol]: ...


class Test(NamedTuple):
    """A test, a class of tests, or a whole file."""

    path: str
    name: str | None
    """Its qualified name in the file. None if it can only be run with its file."""
    size: int
    """How many tests it holds."""
    starts: Sequence[int] = ()
    """The ids of the setup files that the runner loads for it, and then of the symbols that it calls."""
    runner: Runner | None = None
    """None if it is not known what runs it."""


class Runner(ABC):
    """A program that runs tests, with one project's settings. The tests that it runs all hold the same object."""

    name: str
    is_bare_for_all = False
    """Whether even a small suite is run with no arguments when all of it is chosen."""

    def __init__(self, folder: str, settings: Iterable[str] = ()) -> None:
        self.folder = folder
        """Where it is started."""
        self.settings = tuple(settings)
        """The paths of the files that configure it, and so concern all of its tests."""
        self.skipped: set[str] = set()
        """The files that are none of its tests, but that it would run if it were given a folder above them."""

    @abstractmethod
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterable[Command]:
        """Yields the commands that run some of its tests. `suite` has all tests of the language, whatever runs them."""

    def seen(self, path: str) -> str:
        """Returns a path as it is seen from the runner's folder."""
        return seen_from(self.folder, path)

    def may_collect(self, path: str) -> bool:
        """Whether it might try to run another runner's file, if it were given no arguments."""
        return is_under(self.folder, path)

    def own(self, suite: Iterable[Test]) -> list[Test]:
        return [test for test in suite if test.runner is self]

    def files(self, tests: Iterable[Test]) -> list[str]:
        """Returns the files of some tests, in their order and as the runner sees them."""
        return [self.seen(path) for path in dict.fromkeys(test.path for test in tests)]

    def places(self, chosen: Sequence[Test], suite: Sequence[Test], barred: Iterable[str] = ()) -> list[str]:
        """Returns files and folders that hold the chosen tests, but no barred file and no test of another runner.

        An empty list stands for all of its tests, as it does to the runner.
        """
        files = self.files(chosen)
        foreign = self.files(test for test in suite if test.runner is not self and self.may_collect(test.path))
        own, avoided = self.own(suite), [*foreign, *map(self.seen, barred)]
        is_all = len(chosen) == len(own) and not avoided
        if len(files) <= MAX_NAMED_FILES and not (is_all and self.is_bare_for_all):
            return files
        if is_all:
            return []
        every = self.files(own)
        places = covering(files, every, [*avoided, *map(self.seen, self.skipped)])
        is_too_long = length_of(places) > _room(len(files), len(every) - len(files))
        return [] if is_too_long and not avoided else places


def whole_files(files: Iterable[Symbol], project: Project) -> Iterator[Test]:
    """Yields each test file as one test that has no runner."""
    candidates = [file for file in files if file.is_test and file.is_parsed]
    symbols = project.symbols(candidates)
    for file in candidates:
        tests = [symbol for symbol in symbols[file.path] if symbol.is_test]
        yield Test(file.path, None, max(1, sum(map(is_function, tests))), [test.id for test in tests])


def is_function(symbol: Symbol) -> bool:
    return symbol.symbol_kind in ("function", "method")


def with_inherited(cls: Symbol, project: Project) -> list[Symbol]:
    """Returns a class's members, and those of its ancestors that it does not override."""
    members: dict[str, list[Symbol]] = {}
    for owner in (cls, *project.ancestors(cls)):
        own = defaultdict(list)
        for member in () if owner.is_outside else project.members(owner):
            own[member.name].append(member)
        members |= {name: namesakes for name, namesakes in own.items() if name not in members}
    return [member for namesakes in members.values() for member in namesakes]


def nearest_folder(project: Project, folder: str, *file_names: str) -> str | None:
    """Returns the folder itself or the nearest above it that has one of these files."""
    return next((above for above in upwards(folder) if any(project.has(join(above, n)) for n in file_names)), None)


def grouped(tests: Iterable[Test], key: Callable[[Test], str]) -> dict[str, list[Test]]:
    groups: dict[str, list[Test]] = {}
    for test in tests:
        groups.setdefault(key(test), []).append(test)
    return groups


def is_under(folder: str, path: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def seen_from(folder: str, path: str) -> str:
    if is_under(folder, path):
        return path[len(folder) :].lstrip("/") or "."
    return posixpath.relpath(f"/{path}", f"/{folder}")


def not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def length_of(arguments: Iterable[str]) -> int:
    return sum(len(argument) + 1 for argument in arguments)


def batches(arguments: Iterable[str]) -> list[list[str]]:
    """Splits arguments into lists that each fit one command. No arguments give one empty list."""
    found: list[list[str]] = [[]]
    room = MAX_COMMAND_CHARS
    for argument in arguments:
        if found[-1] and len(argument) >= room:
            found.append([])
            room = MAX_COMMAND_CHARS
        found[-1].append(argument)
        room -= len(argument) + 1
    return found


def covering(chosen: Sequence[str], every: Collection[str], barred: Collection[str] = ()) -> list[str]:
    """Returns files and folders that hold the chosen files, in their order.

    A folder takes the place of its files if all of them are chosen. While the list is too long for a command, so does
    the folder that adds the fewest files for the characters that it saves. No folder that holds a barred file is given.
    """
    closed = {folder for path in barred for folder in _folders_above(path)}
    unwanted = Counter(folder for path in set(every) - set(chosen) for folder in _folders_above(path))
    held: dict[str, set[str]] = defaultdict(set)
    for path in chosen:
        for folder in _folders_above(path):
            if folder not in closed:
                held[folder].add(path)
    ranks = {path: rank for rank, path in enumerate(chosen)}
    length, added = length_of(chosen), 0
    saved = {folder: length_of(paths) for folder, paths in held.items()}
    for folder in sorted(held, key=lambda folder: (unwanted[folder] / saved[folder], -len(folder), folder)):
        paths = held[folder]
        if unwanted[folder] and length <= _room(len(chosen), added + unwanted[folder]):
            continue
        if len(paths) > 1 and paths <= ranks.keys():
            length += len(folder) + 1 - length_of(paths)
            added += unwanted[folder]
            ranks[folder] = min([ranks.pop(path) for path in paths])
            for above in set(_folders_above(folder)) - closed:
                held[above] -= paths
                held[above].add(folder)
                unwanted[above] -= unwanted[folder]
    return sorted(ranks, key=ranks.__getitem__)


def _room(chosen: int, added: int) -> int:
    """Returns how many characters are spent on names before so many files are added to the chosen ones."""
    return MAX_COMMAND_CHARS * (1 if added <= chosen // 2 else MAX_COMMANDS)


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts)) if parts[depth - 1] != ".."]
