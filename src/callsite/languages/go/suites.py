"""The tests that `go test` finds, and the command that runs some of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from callsite.languages.folders import upwards
from callsite.languages.suites import MAX_COMMAND_CHARS, Lines, Runner, Symbol, Test, length_of, seen_from

_TEST_NAME = r"(Test|Example|Fuzz)($|[^a-z].*)"


def tests_in(file: Symbol, symbols: Sequence[Symbol]) -> Iterator[Test]:
    for symbol in symbols:
        if symbol.symbol_kind == "function" and re.fullmatch(_TEST_NAME, symbol.name) and symbol.name != "TestMain":
            yield Test(file.path, symbol.name, 1, [symbol.id])


def runner_of(path: str, lines: Lines) -> Runner:
    modules = (folder for folder in upwards(posixpath.dirname(path)) if lines(posixpath.join(folder, "go.mod")))
    return Runner("go", next(modules, ""), _command)


def _command(runner: Runner, chosen: Sequence[Test], suite: Sequence[Test]) -> list[str]:
    folders = {posixpath.dirname(test.path) for test in chosen}
    packages = sorted(seen_from(runner.folder, folder) for folder in folders)
    places = [package if package == "." else f"./{package}" for package in packages]
    if length_of(places) > MAX_COMMAND_CHARS:
        places = ["./..."]
    pattern = f"^({'|'.join(dict.fromkeys(test.name or '' for test in chosen))})$"
    is_all = len(chosen) == sum(posixpath.dirname(test.path) in folders for test in suite)
    if is_all or len(pattern) > MAX_COMMAND_CHARS:
        return ["go", "test", *places]
    return ["go", "test", *places, "-run", pattern]
