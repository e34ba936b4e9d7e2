"""The test files of each JavaScript package in a repository, and which runner takes each of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from callsite.languages.folders import join, upwards
from callsite.languages.suites import Project, Runner, Symbol, Test, is_under
from callsite.languages.typescript.manifests import parse_json, table
from callsite.languages.typescript.runner_settings import CONFIG_NAMES, SUFFIXES, Scope
from callsite.languages.typescript.runners import RUNNERS, PackageRunner, WholeScript
from callsite.languages.typescript.scripts import Invocation, invocations

_TEST_FILE = re.compile(r"(?s).*\.(test|spec|cy)\.\w+")
_TEST_CALL = re.compile(r"(?m)^[ \t]*(?:await )?(describe|it|test|suite)((?:\.\w+)*) *[(`]")
_NO_TEST = re.compile(r"\.(describe|before|after|use|step|extend|setTimeout|slow|info)")
_RUNNER_IMPORT = re.compile(
    r"""(?:from|require\() *["'](vitest|@jest/globals|node:test|bun:test|@playwright/test)["']"""
)
_RUNNER_OF_MODULE = {
    "vitest": "vitest",
    "@jest/globals": "jest",
    "jest": "jest",
    "mocha": "mocha",
    "@playwright/test": "playwright",
    "cypress": "cypress",
    "node:test": "node --test",
    "bun:test": "bun test",
}
_FOR_BROWSERS = ("playwright", "cypress")
_PROGRAMS = {"vitest": "vitest run", "playwright": "playwright test", "cypress": "cypress run"}


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    packages = _Packages(files, project)
    for file in files:
        if file.path.endswith(SUFFIXES) and not re.search(r"[.-]d\.[cm]?ts$", file.name):
            yield from packages.tests_in(file)


class _Packages:
    """The runners that each folder declares."""

    def __init__(self, files: Sequence[Symbol], project: Project) -> None:
        self._project = project
        self._ids = {file.path: file.id for file in files}
        self._manifests = {path.rpartition("/")[0] for path in project.paths_ending("package.json")}
        names = {name for own in CONFIG_NAMES.values() for name in own}
        self._configured = self._manifests | {file.folder for file in files if file.name in names}
        self._declared = cache(self._declared_in)
        self._around = cache(self._runners_around)
        self._plain = cache(self._plain_runner)
        self._whole_script = cache(lambda folder: WholeScript(folder, project))

    def tests_in(self, file: Symbol) -> Iterator[Test]:
        runners = self._around(file.folder)
        takers = [(runner, scope) for runner in runners if (scope := runner.scope_of(file.path))]
        is_named = _TEST_FILE.fullmatch(file.name) is not None
        if not (takers or file.is_test or is_named):
            return
        text = self._project.text(file.path)
        calls = _TEST_CALL.findall(text)
        module = _RUNNER_IMPORT.search(text)
        # A file with no test of its own may make tests through a function, unless it exports such functions itself.
        if not (calls or is_named) and (not takers or re.search(r"\bexports?\b", text)):
            return
        size = max(1, sum(name in ("it", "test") and not _NO_TEST.match(rest) for name, rest in calls))
        if module:
            runners = [runner for runner in runners if runner.name == _RUNNER_OF_MODULE[module[1]]]
            takers = [(runner, scope) for runner, scope in takers if runner in runners]
        if takers:
            runner, scope = max(takers, key=_claim)
            yield Test(file.path, None, size, self._setup(runner, scope), runner)
        elif not self._is_left_out(file, runners):
            yield Test(file.path, None, size, (), self._last_resort(file, runners, module[1] if module else None))

    def _is_left_out(self, file: Symbol, runners: Sequence[PackageRunner]) -> bool:
        """Whether the settings of the package's runners say that it is none of their tests."""
        scopes = [scope for runner in runners if runner.name != "cypress" for scope in runner.configuration.scopes]
        inside = [scope for scope in scopes if any(is_under(root, file.path) for root in scope.roots)]
        is_refused = all(scope.is_stated or scope.exclude.covers(file.path) for scope in inside)
        return bool(scopes) and is_refused and self._unknown_script(file.folder) is None

    def _last_resort(self, file: Symbol, runners: Sequence[PackageRunner], module: str | None) -> Runner | None:
        """Returns what runs a file that no runner's patterns take."""
        if by_path := [runner for runner in runners if runner.name in ("mocha", "node --test")]:
            return by_path[0]
        if (folder := self._unknown_script(file.folder)) is not None:
            return self._whole_script(folder)
        package = next((above for above in upwards(file.folder) if above in self._manifests), "")
        if module and not runners:
            runner = self._plain(_RUNNER_OF_MODULE[module], package)
            return runner if runner.name == "node --test" or runner.scope_of(file.path) else None
        return None

    def _unknown_script(self, folder: str) -> str | None:
        """Returns the nearest package with a `test` script, if no runner that we know is among its scripts."""
        for above in upwards(folder):
            script = str(table(self._manifest(above), "scripts").get("test", ""))
            if script and not script.startswith(("echo", "exit")):
                started = [runner.invocation for runner in self._declared(above) if runner.invocation.script]
                is_known = any(each.script == "test" or each.runner not in _FOR_BROWSERS for each in started)
                return None if is_known else above
        return None

    def _runners_around(self, folder: str) -> list[PackageRunner]:
        """Returns the nearest runners of each kind. One that a package only depends on comes last."""
        if folder and folder not in self._configured:
            return self._around(folder.rpartition("/")[0])
        found: list[PackageRunner] = []
        for above in upwards(folder):
            nearer = {runner.name for runner in found}
            found += [runner for runner in self._declared(above) if runner.name not in nearer]
        for above in upwards(folder):
            manifest = self._manifest(above)
            for module in (*table(manifest, "devDependencies"), *table(manifest, "dependencies")):
                if (name := _RUNNER_OF_MODULE.get(module)) and all(runner.name != name for runner in found):
                    found.append(self._plain(name, above))
        return found

    def _declared_in(self, folder: str) -> list[PackageRunner]:
        """Returns the runners that a folder's scripts start, and those that it has settings for."""
        if folder not in self._configured:
            return []
        manifest = self._manifest(folder)
        started: dict[tuple[object, ...], Invocation] = {}
        for each in invocations(table(manifest, "scripts")):
            started.setdefault((each.runner, each.places, *each.option("--config", "-c", "--dir", "--root")), each)
        runners = [RUNNERS[each.runner](each, folder, self._project) for each in started.values()]
        for name, file_names in CONFIG_NAMES.items():
            paths = (join(folder, each) for each in file_names if not each.startswith("vite."))
            if all(runner.name != name for runner in runners) and (
                name in manifest or any(map(self._project.has, paths))
            ):
                runners.append(self._plain(name, folder))
        return runners

    def _plain_runner(self, name: str, folder: str) -> PackageRunner:
        return RUNNERS[name](Invocation(name, tuple(_PROGRAMS.get(name, name).split())), folder, self._project)

    def _manifest(self, folder: str) -> dict[str, object]:
        return parse_json(self._project.text(join(folder, "package.json"))) if folder in self._manifests else {}

    def _setup(self, runner: PackageRunner, scope: Scope) -> list[int]:
        ends = ("", *SUFFIXES, *(f"/index{suffix}" for suffix in SUFFIXES))
        paths = (path + end for path in (*runner.configuration.files, *scope.setup) for end in ends)
        return [self._ids[path] for path in paths if path in self._ids]


def _claim(taker: tuple[PackageRunner, Scope]) -> tuple[bool, int, bool]:
    """A browser's runner comes first if its settings name the file, and else last. Then the nearest runner wins."""
    runner, scope = taker
    is_for_browser = runner.name in _FOR_BROWSERS
    return not is_for_browser or scope.is_stated, len(runner.folder), is_for_browser
