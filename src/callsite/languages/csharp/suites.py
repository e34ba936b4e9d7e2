"""The test classes of xUnit, NUnit and MSTest, and the `dotnet test` commands that run some of them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.class_suites import class_tests
from callsite.languages.folders import upwards
from callsite.languages.suites import Command, Project, Runner, Symbol, Test, batches, not_a_flag

_TEST_PROJECT = r"(?i)xunit|nunit|mstest|Test\.Sdk|IsTestProject"


class Dotnet(Runner):
    """Runs the tests of one project file."""

    name = "dotnet test"

    def __init__(self, path: str, project: Project) -> None:
        super().__init__("", [path])
        self._command = ["dotnet", "test", not_a_flag(path)]
        self._project = project

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        conditions = [] if len(chosen) == len(self.own(suite)) else dict.fromkeys(map(self._condition, chosen))
        return ([*self._command, *(["--filter", "|".join(batch)] if batch else [])] for batch in batches(conditions))

    def _condition(self, test: Test) -> str:
        """A dot follows the class in a test's name, unless the class holds others or is given arguments."""
        text = self._project.text(test.path)
        namespaces = re.findall(r"(?m)^\W?\s*namespace\s+([\w.]+)", text)
        is_plain = len(re.findall(r"\bclass\s+\w", text)) == 1 and not re.search(r"TestFixture(Source)?\(", text)
        start = f"{namespaces[0]}." if len(namespaces) == 1 else ""
        return f"FullyQualifiedName~{start}{test.name}{'.' if is_plain else ''}"


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    runner_at = cache(Dotnet)
    project_files = {posixpath.dirname(path): path for path in project.paths_ending(".csproj")}
    for_tests = {path for path in project_files.values() if re.search(_TEST_PROJECT, project.text(path))}
    homes = {file.path: next(filter(None, map(project_files.get, upwards(file.folder))), None) for file in files}
    files = [file for file in files if file.is_test or homes[file.path] in for_tests]
    project.symbols(files)
    for file in files:
        runner = runner_at(home, project) if (home := homes[file.path]) else None
        yield from (test._replace(runner=runner) for test in class_tests(file, project))
