"""The commands with which Maven and Gradle run some test classes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from callsite.languages.folders import join, upwards
from callsite.languages.suites import (
    MAX_COMMAND_CHARS,
    Command,
    Project,
    Runner,
    Test,
    batches,
    length_of,
    nearest_folder,
)

_PACKAGE = re.compile(r"(?m)^\W?\s*package\s+([\w.`]+)")


class _BuildTool(Runner):
    def __init__(self, folder: str, settings: Sequence[str], project: Project) -> None:
        super().__init__(folder, settings)
        self._project = project

    def _program(self, wrapper: str, installed: str) -> str:
        home = nearest_folder(self._project, self.folder, wrapper)
        return installed if home is None else f"./{self.seen(join(home, wrapper))}".replace("./../", "../", 1)

    def _class_name(self, test: Test) -> str:
        package = _PACKAGE.search(self._project.text(test.path))
        return f"{package[1].replace('`', '')}.{test.name}" if package else test.name or ""


class Maven(_BuildTool):
    """Runs one module's tests from the top of its reactor, which builds the modules that it needs."""

    name = "maven"

    def __init__(self, module: str, project: Project, *, is_integration: bool) -> None:
        poms = [join(above, "pom.xml") for above in upwards(module) if project.has(join(above, "pom.xml"))]
        super().__init__(_reactor(module, project), poms, project)
        self._module = module
        self._is_integration = is_integration

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        command = [self._program("mvnw", "mvn"), "verify" if self._is_integration else "test"]
        is_module = self._module != self.folder
        if is_module:
            command += ["-pl", f"./{self.seen(self._module)}", "-am"]
        if self._is_integration:
            command += [
                "-Dtest=none",
                "-Dfailsafe.failIfNoSpecifiedTests=false",
                "-Dit.test.failIfNoSpecifiedTests=false",
            ]
        if is_module or self._is_integration:
            command += ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
        elif len(chosen) == len(suite):
            return iter([command])
        patterns = (pattern for test in chosen for pattern in self._patterns(test))
        key = "it.test" if self._is_integration else "test"
        return ([*command, f"-D{key}={','.join(batch)}"] for batch in batches(patterns))

    def _patterns(self, test: Test) -> list[str]:
        name = self._class_name(test)
        return [name, f"{name}$*"] if "@Nested" in self._project.text(test.path) else [name]


class Gradle(_BuildTool):
    """Runs one test task of one project."""

    name = "gradle"

    def __init__(self, folder: str, settings: Sequence[str], project: Project, task: str) -> None:
        super().__init__(folder, settings, project)
        self._task = task

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        names = [] if len(chosen) == len(self.own(suite)) else list(map(self._class_name, chosen))
        filters = [f"--tests={name}" for name in names]
        if length_of(filters) > MAX_COMMAND_CHARS:  # a simple name stands for that class in any package
            filters = list(dict.fromkeys(f"--tests={test.name}" for test in chosen))
        return ([self._program("gradlew", "gradle"), self._task, *batch] for batch in batches(filters))


def _reactor(module: str, project: Project) -> str:
    """Returns the outermost folder whose `pom.xml` lists the module, directly or through others."""
    top = module
    for above in upwards(module):
        listed = re.findall(r"<(?:module|subproject)>([^<]*)<", project.text(join(above, "pom.xml")))
        if any(join(above, each.strip().removesuffix("pom.xml")) == top for each in listed):
            top = above
    return top
