"""The test classes of Java and Kotlin, and the module and task of Maven or Gradle that runs each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.builds.gradle import SCRIPTS, SETTINGS, included_projects
from callsite.languages.class_suites import class_tests
from callsite.languages.folders import join, upwards
from callsite.languages.java.runners import Gradle, Maven
from callsite.languages.path_patterns import PathPatterns
from callsite.languages.suites import Project, Runner, Symbol, Test, nearest_folder, seen_from

_SOURCE_SET = re.compile(r"(?:^|/)src/(it|test|[\w-]+[tT]est)/")
_PLUGIN_INCLUDES = {
    "surefire": ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"],
    "failsafe": ["**/IT*", "**/*IT", "**/*ITCase"],
}
_XML_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    builds = _Builds(project)
    files = [file for file in files if file.is_test or _SOURCE_SET.search(file.path)]
    project.symbols(files)
    for file in files:
        is_by_name = "junit.framework" in project.text(file.path)
        for test in class_tests(file, project, _is_named_test if is_by_name else None):
            yield test._replace(runner=builds.runner_of(file, test.name or ""))


def _is_named_test(method: Symbol) -> bool:
    return method.name.startswith("test")


class _Builds:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._maven = cache(Maven)
        self._gradle = cache(self._gradle_task)
        self._patterns = cache(self._plugin_patterns)

    def runner_of(self, file: Symbol, class_name: str) -> Runner | None:
        module = nearest_folder(self._project, file.folder, "pom.xml", *SCRIPTS, *SETTINGS)
        if module is None or re.match("src/main/", seen_from(module, file.path)):
            return None
        if not self._project.has(join(module, "pom.xml")):
            found = _SOURCE_SET.search(file.path)
            return self._gradle(file.path[: found.start()] if found else module, found[1] if found else "test")
        for plugin in _PLUGIN_INCLUDES:
            included, excluded = self._patterns(module, plugin)
            if included.matches(path := join(file.folder, class_name)) and not excluded.matches(path):
                return self._maven(module, self._project, is_integration=plugin == "failsafe")
        return self._maven(module, self._project, is_integration=False)  # Surefire runs any class that it is given

    def _plugin_patterns(self, module: str, plugin: str) -> tuple[PathPatterns, PathPatterns]:
        """Returns the classes that a plug-in includes and excludes. Failsafe includes none unless it is declared."""
        poms = (_XML_COMMENT.sub("", self._project.text(join(above, "pom.xml"))) for above in upwards(module))
        parts = [part.partition("</plugin>")[0] for pom in poms for part in pom.split(f"maven-{plugin}-plugin<")[1:]]

        def globs(tag: str) -> list[str]:
            listed = next(filter(None, (re.findall(f"<{tag}>([^<]*)<", part) for part in parts)), list[str]())
            return ["**/" + re.sub(r"\.(java|class|\*)$", "", each.strip()) for each in listed]

        included = (globs("include") or _PLUGIN_INCLUDES[plugin]) if parts or plugin == "surefire" else []
        return PathPatterns("", included), PathPatterns("", globs("exclude"))

    def _gradle_task(self, home: str, source_set: str) -> Gradle | None:
        project = self._project
        root = nearest_folder(project, home, *SETTINGS)
        root = (nearest_folder(project, home, *SCRIPTS) or "") if root is None else root
        settings = [join(root, name) for name in SETTINGS]
        scripts = [join(folder, name) for folder in {root, home} for name in SCRIPTS]
        names = {
            folder: name for name, folder in included_projects(root, "\n".join(map(project.text, settings))).items()
        }
        name = "" if home == root else names.get(home, seen_from(root, home).replace("/", ":"))
        task = _task(source_set, "\n".join(map(project.text, scripts)))
        if task is None:
            return None
        start = f":{name}:" if name else ":" if names else ""
        return Gradle(root, sorted(filter(project.has, [*settings, *scripts])), project, start + task)


def _task(source_set: str, scripts: str) -> str | None:
    """A test suite's task has the name of its source set. Tests on a device take no filter, and get no command."""
    if source_set == "test":
        return "testDebugUnitTest" if re.search(r"(?m)^android *\{", scripts) else "test"
    if source_set in ("commonTest", "jvmTest"):
        return "jvmTest" if re.search(r"\bjvm *[({]", scripts) else None
    task = re.sub("-([a-z])", lambda letter: letter[1].upper(), source_set)
    return task if re.search(rf"\b{task}\b", scripts) and not task.startswith("android") else None
