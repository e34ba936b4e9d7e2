"""The tests that `go test` finds, and the commands that run some of them."""

from __future__ import annotations

import posixpath
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.folders import join
from callsite.languages.go.constraints import PLATFORMS
from callsite.languages.suites import (
    MAX_COMMAND_CHARS,
    MAX_COMMANDS,
    Command,
    Project,
    Runner,
    Symbol,
    Test,
    batches,
    grouped,
    nearest_folder,
    seen_from,
)

_TEST_NAME = r"(Test|Example|Fuzz)($|[^a-z].*)"
_IGNORED_PATH = r"(^|/)(testdata/|vendor/|[_.])"
_HOST = next((each for each in PLATFORMS if each.system[:3] == sys.platform[:3]), PLATFORMS[0])


class GoTest(Runner):
    """Runs the tests of one module that need the same build tags."""

    name = "go test"

    def __init__(self, folder: str, tags: tuple[str, ...]) -> None:
        super().__init__(folder, [join(folder, "go.mod"), join(folder, "go.sum")])
        self._program = ["go", "test", *(["-tags", ",".join(tags)] if tags else [])]
        self._tags = tags

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Where one pattern cannot hold all names, the packages in which it spares the most get their own."""
        packages = grouped(chosen, self._package)
        built = Counter(self._package(test) for test in suite if test.runner is self or (self._tags and test.runner))
        spared = {package: built[package] - len(tests) for package, tests in packages.items()}
        if any(spared.values()) and len(_pattern(chosen)) <= MAX_COMMAND_CHARS:
            yield from ([*self._program, *batch, "-run", _pattern(chosen)] for batch in batches(packages))
            return
        fitting = [each for each in packages if spared[each] and len(_pattern(packages[each])) <= MAX_COMMAND_CHARS]
        apart = sorted(fitting, key=spared.__getitem__, reverse=True)[: MAX_COMMANDS - 1]
        yield from ([*self._program, each, "-run", _pattern(packages[each])] for each in packages if each in apart)
        if whole := [package for package in packages if package not in apart]:
            yield from ([*self._program, *batch] for batch in batches(whole))

    def _package(self, test: Test) -> str:
        folder = posixpath.dirname(test.path)
        return "." if folder == self.folder else f"./{self.seen(folder)}"


def _pattern(tests: Sequence[Test]) -> str:
    return f"^({'|'.join(dict.fromkeys(test.name or '' for test in tests))})$"


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    runner_at = cache(GoTest)
    files = [file for file in files if file.name.endswith("_test.go")]
    project.symbols(files)
    for file in files:
        module = nearest_folder(project, file.folder, "go.mod")
        tags = _HOST.tags_for(file.name.removesuffix("_test.go") + ".go", project.text(file.path))
        if re.search(_IGNORED_PATH, seen_from(module or "", file.path)) or "ignore" in (tags or ()):
            continue
        runner = None if module is None or tags is None else runner_at(module, tags)
        for symbol in project.members(file):
            if _is_run(symbol, project):
                yield Test(file.path, symbol.name, 1, [symbol.id], runner)


def _is_run(symbol: Symbol, project: Project) -> bool:
    """An example that states no output is only compiled."""
    if symbol.symbol_kind != "function" or not re.fullmatch(_TEST_NAME, symbol.name):
        return False
    source = "\n".join((project.lines(symbol.path) or ())[symbol.line - 1 : symbol.end_line])
    if symbol.name.startswith("Example"):
        return re.search(r"(?i)(//|/\*)\s*(unordered )?output:", source) is not None
    return symbol.name != "TestMain" or ".T)" in source.partition("\n")[0]
