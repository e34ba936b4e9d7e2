"""The files that Vitest, Jest, Mocha and Node take for tests, and the commands that run some of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from callsite.languages.folders import upwards
from callsite.languages.suites import Lines, Runner, Symbol, Test, covering, not_a_flag, seen_from

HEADER_LINES = 40

_TEST_FILE = r".*\.(test|spec)\.\w+"
_TEST_CALL = r"\s*(describe|it|test|suite)(\.\w+)*\s*[(`]"
_PROGRAMS = {
    "vitest": ["npx", "vitest", "run"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "node --test": ["node", "--test"],
}
_RUNNER_MODULES = {"vitest": "vitest", "@jest/globals": "jest", "node:test": "node --test"}


def tests_in(file: Symbol, lines: Lines) -> Iterator[Test]:
    if ".test-d." in file.name:  # it tests only types
        return
    calls = [found[1] for line in lines(file.path) or () if (found := re.match(_TEST_CALL, line))]
    if calls or re.fullmatch(_TEST_FILE, file.name):
        yield Test(file.path, None, max(1, sum(call in ("it", "test") for call in calls)))


def runner_of(path: str, lines: Lines) -> Runner | None:
    """Returns the runner that the nearest manifest mentions, or else the one that the file imports."""
    for folder in upwards(posixpath.dirname(path)):
        manifest = "\n".join(lines(posixpath.join(folder, "package.json")) or ())
        for name in _PROGRAMS:
            if re.search(rf"""["\s]{name}["\s]""", manifest):
                return Runner(name, folder, _command)
    head = "\n".join((lines(path) or ())[:HEADER_LINES])
    for module, name in _RUNNER_MODULES.items():
        if re.search(f"['\"]{module}['\"]", head):
            return Runner(name, "", _command)
    return None


def _command(runner: Runner, chosen: Sequence[Test], suite: Sequence[Test]) -> list[str]:
    paths = [seen_from(runner.folder, test.path) for test in chosen]
    if runner.name in ("vitest", "jest"):  # the others do not look inside folders
        paths = covering(paths, [seen_from(runner.folder, test.path) for test in suite])
    if runner.name == "jest":  # which takes regular expressions
        paths = [re.sub(r"[][(){}+*?^$|\\]", r"\\\g<0>", path) for path in paths]
    return [*_PROGRAMS[runner.name], *map(not_a_flag, paths)]
