"""Which files each JavaScript runner takes for tests, and which it loads before them, by its own settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from callsite.languages.folders import join
from callsite.languages.path_patterns import PathPatterns
from callsite.languages.suites import Project, is_under, seen_from
from callsite.languages.typescript.literals import Regex, exported, merged
from callsite.languages.typescript.manifests import parse_json, strings, table
from callsite.languages.typescript.scripts import Invocation

Table = dict[str, Any]

SUFFIXES = (".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx")
CONFIG_NAMES = {
    runner: tuple(stem + suffix for stem in stems for suffix in (*SUFFIXES[:6], *data_suffixes))
    for runner, stems, data_suffixes in [
        ("vitest", ["vitest.config", "vitest.workspace", "vite.config"], []),
        ("jest", ["jest.config"], [".json"]),
        ("mocha", [".mocharc"], [".yaml", ".yml", ".jsonc", ".json"]),
        ("playwright", ["playwright.config"], []),
        ("cypress", ["cypress.config"], []),
    ]
}

_ANY_SCRIPT = "?(c|m)[jt]s?(x)"
_NAMED_AS_TEST = f"**/*.{{test,spec}}.{_ANY_SCRIPT}"
_DEFAULT_GLOBS = {
    "vitest": [_NAMED_AS_TEST],
    "jest": [f"**/__tests__/**/*.{_ANY_SCRIPT}", f"**/?(*.){{test,spec}}.{_ANY_SCRIPT}"],
    "mocha": ["test/*.{js,cjs,mjs}"],
    "playwright": [_NAMED_AS_TEST],
    "node --test": ["**/{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"],
    "bun test": [f"**/*[._]{{test,spec}}.{_ANY_SCRIPT}"],
}


class Scope(NamedTuple):
    """The tests of one of a runner's projects."""

    roots: Sequence[str]
    include: PathPatterns
    exclude: PathPatterns
    setup: Sequence[str]
    """Paths, perhaps without their suffix, of what is loaded before each test."""
    is_stated: bool
    """Whether the settings say in full which files are tests."""
    options: tuple[str, ...] = ()
    """What makes the runner run this project."""

    def includes(self, path: str) -> bool:
        return any(is_under(root, path) for root in self.roots) and self.include.matches(path)


class Configuration:
    """The settings with which a runner is started in a folder."""

    def __init__(self, invocation: Invocation, folder: str, project: Project) -> None:
        self._invocation = invocation
        self._folder = folder
        self._project = project
        self._loaded: dict[str, object] = {}
        self._entered: set[str] = set()
        given = [join(folder, each) for each in invocation.option("--config", "-c", "--config-file")]
        self.path = next(filter(project.has, given), None) or self._file_in(folder)
        self.values = self._values(self.path, folder)
        readers: dict[str, Callable[[Table, str], Iterable[Scope]]] = {
            "vitest": self._vitest,
            "jest": self._jest,
            "mocha": self._mocha,
            "playwright": self._playwright,
            "cypress": self._cypress,
        }
        home = posixpath.dirname(self.path) if self.path else folder
        self.scopes = list(readers.get(invocation.runner, self._by_arguments)(self.values, home))
        self.files = list(self._loaded)
        """The files that the settings were read from."""

    def _file_in(self, folder: str) -> str | None:
        paths = (join(folder, name) for name in CONFIG_NAMES.get(self._invocation.runner, ()))
        return next(filter(self._project.has, paths), None)

    def _values(self, path: str | None, folder: str) -> Table:
        manifest = parse_json(self._project.text(join(folder, "package.json")))
        found = self._load(path) if path else manifest.get(self._invocation.runner)
        if isinstance(found, list):  # a Vitest workspace
            return {"test": {"projects": found}}
        return found if isinstance(found, dict) else {}

    def _load(self, path: str) -> object:
        def imported(specifier: str) -> object:
            paths = (join(posixpath.dirname(path), specifier + suffix) for suffix in ("", *SUFFIXES))
            found = next(filter(self._project.has, paths), None) if specifier.startswith(".") else None
            return self._load(found) if found else None

        if path not in self._loaded:
            self._loaded[path] = None
            text = self._project.text(path)
            if path.endswith(SUFFIXES):
                self._loaded[path] = exported(text, imported)
            else:
                self._loaded[path] = _parse_yaml(text) if path.endswith(("yaml", "yml")) else parse_json(text)
        return self._loaded[path]

    def _scope(
        self, root: str, include: object, exclude: PathPatterns, setup: Iterable[str], roots: Sequence[str] = ()
    ) -> Scope:
        """Where some of the patterns cannot be read, the runner's defaults count as well."""
        listed = include if isinstance(include, list) else [include]
        globs, regexes = strings(listed), [each.source for each in listed if isinstance(each, Regex)]
        is_stated = len(globs) + len(regexes) == len(listed) and PathPatterns("", (), regexes).is_complete
        defaults = [] if is_stated else _DEFAULT_GLOBS[self._invocation.runner]
        return Scope(roots or [root], PathPatterns(root, [*defaults, *globs], regexes), exclude, [*setup], is_stated)

    def _projects(self, entries: object, folder: str) -> Iterator[tuple[Table, str]]:
        """Yields the settings and the folder of each project, which is written out or given by a glob."""
        listed = entries if isinstance(entries, list) else []
        yield from ((entry, folder) for entry in listed if isinstance(entry, dict))
        if globs := [each.removeprefix("<rootDir>/").rstrip("/") for each in strings(listed)]:
            patterns = PathPatterns(folder, ["package.json" if each == "<rootDir>" else each for each in globs])
            for path in self._project.paths_ending(""):
                home = posixpath.dirname(path)
                if patterns.matches(path) and path not in self._entered:
                    self._entered.add(path)
                    yield self._values(self._file_in(home) if path.endswith("package.json") else path, home), home
                elif home not in self._entered and patterns.matches(home):
                    self._entered.add(home)
                    yield self._values(self._file_in(home), home), home

    def _vitest(self, values: Table, folder: str) -> Iterator[Scope]:
        test = table(values, "test")
        root = join(folder, *strings(test.get("root") or values.get("root") or self._invocation.option("--root")))
        if entries := test.get("projects") or test.get("workspace"):
            shared = {"test": {key: test[key] for key in test.keys() - {"projects", "workspace"}}}
            for own, home in self._projects(entries, root):
                settings = merged(shared, own) if own.get("extends") else own
                for scope in self._vitest(settings if isinstance(settings, dict) else own, home):
                    yield scope._replace(setup=[*scope.setup, *_paths(root, test, "globalSetup")])
            return
        start = join(root, *strings(self._invocation.option("--dir") or test.get("dir")))
        excluded = PathPatterns(start, [*strings(test.get("exclude")), *self._invocation.option("--exclude")])
        yield self._scope(start, test.get("include"), excluded, _paths(root, test, "setupFiles", "globalSetup"))

    def _jest(self, values: Table, folder: str) -> Iterator[Scope]:
        keys = ("rootDir", "roots", "testMatch", "testRegex", "testPathIgnorePatterns", "setupFilesAfterEnv")
        values = values | {key: given for key in keys if (given := self._invocation.option(f"--{key}"))}
        root = join(folder, *strings(values.get("rootDir")))
        setup = _paths(root, values, "globalSetup", "globalTeardown")
        if projects := list(self._projects(values.get("projects"), root)):
            for own, home in projects:
                scopes = self._jest({**own, "projects": None}, home)
                yield from (scope._replace(setup=[*scope.setup, *setup]) for scope in scopes)
            return
        setup += _paths(root, values, "setupFiles", "setupFilesAfterEnv", "testEnvironment", "snapshotSerializers")
        if any("react-scripts" in word or "craco" in word for word in self._invocation.program):
            setup.append(join(root, "src/setupTests"))
        absolute = re.escape(f"/{root}".rstrip("/"))
        include: object = [Regex(each) for each in strings(values.get("testRegex"))] or None
        if isinstance(globs := values.get("testMatch"), list):
            include = [each.replace("<rootDir>/", "") if isinstance(each, str) else None for each in globs]
        ignored = strings(values.get("testPathIgnorePatterns")) + strings(values.get("modulePathIgnorePatterns"))
        excluded = PathPatterns(root, (), [each.replace("<rootDir>", f"^{absolute}") for each in ignored])
        yield self._scope(root, include, excluded, setup, _paths(root, values, "roots"))

    def _mocha(self, values: Table, _: str) -> Iterator[Scope]:
        def setting(*keys: str) -> list[str]:
            flags = (f"--{key}" if len(key) > 1 else f"-{key}" for key in keys)
            return [*(each for key in keys for each in strings(values.get(key))), *self._invocation.option(*flags)]

        is_recursive = values.get("recursive") or "--recursive" in self._invocation.options
        suffixes = ",".join(each.lstrip(".") for each in setting("extension")) or "js,cjs,mjs"
        inside = f"/{'**/' if is_recursive else ''}*.{{{suffixes}}}"
        stated = [*strings(values.get("spec")), *self._invocation.places]
        globs = [glob for place in stated or ["test"] for glob in (place, place.rstrip("/") + inside)]
        setup = [join(self._folder, each) for each in setting("require", "r", "file")]
        scope = self._scope(self._folder, globs, PathPatterns(self._folder, setting("ignore", "exclude")), setup)
        yield scope._replace(is_stated=bool(stated))

    def _playwright(self, values: Table, folder: str) -> Iterator[Scope]:
        projects = [own for own, _ in self._projects(values.get("projects"), folder)]
        needed = {name for own in projects for key in ("dependencies", "teardown") for name in strings(own.get(key))}
        scopes = [(str(own.get("name")), self._playwright_project(values | own, folder)) for own in projects or [{}]]
        first = [scope for name, scope in scopes if name in needed]
        run_first = [path for scope in first for path in filter(scope.includes, self._project.paths_ending(""))]
        for name, scope in scopes:
            yield scope if name in needed else scope._replace(setup=[*scope.setup, *run_first])

    def _playwright_project(self, values: Table, folder: str) -> Scope:
        def patterns(key: str) -> list[object]:
            listed = values[key] if isinstance(values.get(key), list) else [values.get(key)]
            return [f"**/{each.removeprefix('./')}" if isinstance(each, str) else each for each in listed]

        root = join(folder, *strings(values.get("testDir")))
        regexes = [each.source for each in patterns("testIgnore") if isinstance(each, Regex)]
        excluded = PathPatterns(folder, strings(patterns("testIgnore")), regexes)
        setup = _paths(folder, values, "globalSetup", "globalTeardown")
        scope = self._scope(folder, patterns("testMatch"), excluded, setup, [root])
        return scope._replace(is_stated=scope.is_stated or root != self._folder)

    def _cypress(self, values: Table, folder: str) -> Iterator[Scope]:
        for kind, start in [("e2e", "cypress/e2e/"), ("component", "")]:
            if kind == "e2e" or kind in values:
                own = values | table(values, kind)
                globs = strings(own.get("specPattern")) or [f"{start}**/*.cy.{{js,jsx,ts,tsx}}"]
                setup = _paths(folder, own, "supportFile") or [join(folder, "cypress/support", kind)]
                scope = self._scope(folder, globs, PathPatterns(folder, strings(own.get("excludeSpecPattern"))), setup)
                yield scope._replace(options=("--component",) if kind == "component" else ())

    def _by_arguments(self, _: Table, folder: str) -> Iterator[Scope]:
        defaults = _DEFAULT_GLOBS[self._invocation.runner]
        places = [seen_from(folder, join(folder, place)) for place in self._invocation.places]
        globs = [glob for place in places for glob in (place, *(f"{place}/{each}" for each in defaults))]
        globs += [f"{place}/**/*.{_ANY_SCRIPT}" for place in places if posixpath.basename(place) == "test"]
        loaded = self._invocation.option("--require", "-r", "--import", "--preload")
        yield self._scope(folder, globs or None, PathPatterns(folder), (join(folder, each) for each in loaded))


def _paths(folder: str, values: Table, *keys: str) -> list[str]:
    return [join(folder, each.replace("<rootDir>", ".")) for key in keys for each in strings(values.get(key))]


def _parse_yaml(text: str) -> object:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError, RecursionError):
        return None
