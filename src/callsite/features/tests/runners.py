"""The command line that runs some of a project's tests. Where a precise one would be long, it runs a few more."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from callsite.features.tests.results import TestCommand
from callsite.features.tests.suites import Unit
from callsite.graph.reads import Reads
from callsite.text.command_lines import command_line, shell_word

MAX_COMMAND_CHARS = 1200
HEADER_LINES = 40
_SCRIPT_RUNNERS = {
    "vitest": ["npx", "vitest", "run"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "node --test": ["node", "--test"],
}
_RUNNER_MODULES = {"vitest": "vitest", "@jest/globals": "jest", "node:test": "node --test"}


def commands(reads: Reads, chosen: Sequence[Unit], suite: Sequence[Unit]) -> Iterator[TestCommand]:
    """One for each runner and the folder that it is started in. The tests of an unknown runner get none."""
    runners = {file.path: _runner(reads, file.path, file.family) for file in {unit.file for unit in suite}}
    for runner in sorted(filter(None, {runners[unit.file.path] for unit in chosen})):
        name, folder = runner
        own, every = ([unit for unit in part if runners[unit.file.path] == runner] for part in (chosen, suite))
        arguments = _ARGUMENTS.get(name, _by_file)(name, folder, own, every)
        line = command_line(arguments)
        yield {
            "folder": folder or ".",
            "arguments": arguments,
            "line": f"cd {_word(folder)} && {line}" if folder else line,
        }


def _word(path: str) -> str:
    return shell_word(_not_a_flag(path))


def _not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _runner(reads: Reads, path: str, family: str | None) -> tuple[str, str] | None:
    """Its name, and the nearest folder above the file whose manifest calls for it."""
    if family == "python":
        return "pytest", ""
    parts = path.split("/")
    for folder in ("/".join(parts[:depth]) for depth in reversed(range(len(parts)))):
        if family == "go" and (reads.lines(posixpath.join(folder, "go.mod")) or not folder):
            return "go", folder
        if family == "rust" and reads.lines(posixpath.join(folder, "Cargo.toml")):
            return "cargo", folder
        manifest = "\n".join(reads.lines(posixpath.join(folder, "package.json")) or ())
        for name in _SCRIPT_RUNNERS if family == "javascript" else ():
            if re.search(rf"""["\s]{name}["\s]""", manifest):
                return name, folder
    head = "\n".join((reads.lines(path) or ())[:HEADER_LINES]) if family == "javascript" else ""
    return next(
        ((name, "") for module, name in _RUNNER_MODULES.items() if re.search(f"['\"]{module}['\"]", head)), None
    )


def _pytest(name: str, folder: str, chosen: list[Unit], suite: list[Unit]) -> list[str]:
    by_file = defaultdict(list)
    for unit in chosen:
        by_file[unit.file.path].append(unit)
    sizes = Counter[str]()
    for unit in suite:
        sizes[unit.file.path] += unit.size
    spared = {path: sizes[path] - sum(unit.size for unit in units) for path, units in by_file.items()}
    named = {
        path: list(dict.fromkeys(f"{path}::{unit.name}" for unit in units))
        for path, units in by_file.items()
        if spared[path] and all(unit.name for unit in units)
    }
    room, precise = MAX_COMMAND_CHARS - _length(list(by_file)), {}
    for path in sorted(named, key=lambda path: (-spared[path] / _length(named[path]), path)):
        if (cost := _length(named[path]) - len(path)) <= room:
            room -= cost
            precise[path] = named[path]
    whole = _covering([path for path in by_file if path not in precise], list(sizes))
    return ["pytest", *map(_not_a_flag, sorted([*whole, *(test for tests in precise.values() for test in tests)]))]


def _go(name: str, folder: str, chosen: list[Unit], suite: list[Unit]) -> list[str]:
    packages = sorted({posixpath.relpath(unit.file.folder or ".", folder or ".") for unit in chosen})
    pattern = f"^({'|'.join(dict.fromkeys(unit.name or '' for unit in chosen))})$"
    is_all = len(chosen) == sum(unit.file.folder in {one.file.folder for one in chosen} for unit in suite)
    places = [package if package == "." else f"./{package}" for package in packages]
    if _length(places) > MAX_COMMAND_CHARS:
        places = ["./..."]
    return ["go", "test", *places, *([] if is_all or len(pattern) > MAX_COMMAND_CHARS else ["-run", pattern])]


def _by_file(name: str, folder: str, chosen: list[Unit], suite: list[Unit]) -> list[str]:
    own, every = ([posixpath.relpath(unit.file.path, folder or ".") for unit in part] for part in (chosen, suite))
    if name not in ("vitest", "jest"):
        return [*_SCRIPT_RUNNERS[name], *map(_not_a_flag, own)]  # the others do not look inside folders
    paths = _covering(own, every)
    if name == "jest":  # which takes regular expressions
        paths = [re.sub(r"[][(){}+*?^$|\\]", r"\\\g<0>", path) for path in paths]
    return [*_SCRIPT_RUNNERS[name], *map(_not_a_flag, paths)]


_ARGUMENTS: dict[str, Callable[[str, str, list[Unit], list[Unit]], list[str]]] = {
    "pytest": _pytest,
    "go": _go,
    "cargo": lambda *_: ["cargo", "test"],
}


def _covering(chosen: list[str], every: list[str]) -> list[str]:
    """Files and folders that hold the chosen files. Nothing stands for all, which is what a runner does by default."""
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
        if best is None or (unwanted[best] and _length(list(paths)) <= MAX_COMMAND_CHARS):
            return sorted(paths)
        paths = {path for path in paths if not path.startswith(best + "/")} | {best}
        for above in _folders_above(best):
            unwanted[above] -= unwanted[best]


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def _length(words: list[str]) -> int:
    return sum(len(word) + 1 for word in words)
