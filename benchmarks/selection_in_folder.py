"""The part of `selection.py` that breaks an application, and runs its tests with its own command."""

from __future__ import annotations

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from breaks import break_at, drawn_functions
from corpora import git

from callsite import Graph
from callsite.features.tests.selection import FIRST_TESTS
from callsite.languages.catalogue import is_test_path

Test = tuple[str, str | None]
"""A path, and a name unless the test is the whole file."""
NOT_COPIED = (".git", ".callsite", ".venv", "node_modules", "__pycache__")
NOT_LOADED = "the tests could not be loaded"
_FAILURE = re.compile(r"^(?:FAILED|ERROR) (\S+\.py\S*)|^(?:FAIL|ERROR): \w+ \((\S+)\)", re.MULTILINE)


class Suite:
    def __init__(self, root: Path, command: list[str]) -> None:
        self._root, self._command = root, command
        self._is_pytest = any("pytest" in word for word in command)
        every = Graph(root).impact("dir:.", tests=True, wide=True)["tests"]["ranked"]
        self.tests = [(test["path"], test["name"]) for test in every if test["path"].endswith(".py")]
        self._sizes = Counter(path for path, _ in self.tests)
        self._always_failing = self._run([])
        if NOT_LOADED in self._always_failing:
            sys.exit(f"the command does not run the unbroken tests: {' '.join(command)}")
        print(f"{len(self.tests)} tests, of which {len(self._always_failing)} fail with nothing broken")

    def failures(self, tests: Collection[Test]) -> set[str]:
        counts = Counter(path for path, _ in tests)
        labels = {self._label(path, None if counts[path] == self._sizes[path] else name) for path, name in tests}
        return self._run(sorted(labels)) - self._always_failing if tests else set()

    def _label(self, path: str, name: str | None) -> str:
        if self._is_pytest:
            return "::".join([path, *(name.split(".") if name else ())])
        return ".".join(filter(None, (path.removesuffix(".py").replace("/", "."), name)))

    def _run(self, labels: list[str]) -> set[str]:
        done = subprocess.run(
            [*self._command, *labels], cwd=self._root, capture_output=True, stdin=subprocess.DEVNULL, encoding="utf-8"
        )
        failed = {"".join(names) for names in _FAILURE.findall(done.stdout + done.stderr)}
        return failed or ({NOT_LOADED} if done.returncode else set())


def measure_folder(folder: Path, command: list[str], breaks: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(folder, Path(scratch, "repository"), ignore=shutil.ignore_patterns(*NOT_COPIED))
        git(root, "init", "-b", "main")
        git(root, "add", "-A")
        git(root, "commit", "-m", "start")
        paths = [path for path in sorted(root.rglob("*.py")) if not is_test_path(path.relative_to(root).as_posix())]
        suite, outcomes, shares = Suite(root, command), Counter[str](), []
        for path, name, statement in drawn_functions(paths, breaks, seed):
            break_at(path, statement)
            ranked = Graph(root).impact(diff="HEAD")["tests"]["ranked"]
            chosen = [(test["path"], test["name"]) for test in ranked if test["path"].endswith(".py")]
            outcome, left_out = _outcome(suite, chosen)
            git(root, "checkout", ".")
            outcomes.update([outcome, *(["a test that is left out fails"] if left_out else [])])
            shares.append(len(chosen) / len(suite.tests))
            place = f"{path.relative_to(root)}:{statement.lineno}"
            print(f"{place} {name}: {shares[-1]:.0%} chosen; {outcome}", *sorted(left_out)[:3], sep="\n  ", flush=True)
    print(*(f"{count} {outcome}" for outcome, count in outcomes.most_common()), sep="\n")
    print(f"{outcomes['missed']} of {len(shares)} breaks missed; median choice {statistics.median(shares):.0%}")


def _outcome(suite: Suite, chosen: list[Test]) -> tuple[str, set[str]]:
    """Returns what came of a break, and the failures among the tests that are left out."""
    left_out = suite.failures(set(suite.tests) - set(chosen))
    if suite.failures(chosen[:FIRST_TESTS]):
        return f"caught by the nearest {FIRST_TESTS}", left_out
    if not left_out:
        return f"caught neither by the nearest {FIRST_TESTS} nor by those left out", left_out
    return "caught by the other chosen tests" if suite.failures(chosen[FIRST_TESTS:]) else "missed", left_out
