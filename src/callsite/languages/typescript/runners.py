"""The commands with which the JavaScript runners run some of a package's test files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from callsite.languages.folders import join
from callsite.languages.suites import Command, Project, Runner, Test, batches, not_a_flag
from callsite.languages.typescript.runner_settings import Configuration, Scope
from callsite.languages.typescript.scripts import Invocation, direct_command, package_manager, script_command


class PackageRunner(Runner):
    """A runner that takes files, as `node --test` does. It is started by the package's own script where it can be."""

    def __init__(self, invocation: Invocation, folder: str, project: Project) -> None:
        self.configuration = Configuration(invocation, folder, project)
        super().__init__(folder, [join(folder, "package.json"), *self.configuration.files])
        self.name = invocation.runner
        self.invocation = invocation
        self._project = project

    def scope_of(self, path: str) -> Scope | None:
        scopes = self.configuration.scopes
        return next((scope for scope in scopes if scope.includes(path) and not scope.exclude.covers(path)), None)

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        return (self._command(batch) for batch in batches(map(not_a_flag, self.files(chosen))))

    def may_collect(self, path: str) -> bool:
        return self.scope_of(path) is not None

    def _command(self, arguments: Sequence[str]) -> Command:
        manager = package_manager(self.folder, self._project)
        if self.invocation.script and self.invocation.takes_arguments:
            return script_command(manager, self.invocation.script, arguments)
        return [*direct_command(manager, self.invocation), *arguments]

    def _namesakes(self, places: Sequence[str], chosen: Sequence[Test], suite: Sequence[Test]) -> list[str]:
        """Returns the files that are not wanted, but whose paths hold one of the places."""
        wanted, starts = set(self.files(chosen)), tuple(f"{place}/" for place in places)
        collected = self.files(test for test in suite if test.runner is self or self.may_collect(test.path))
        others = [path for path in collected if path not in wanted and not path.startswith(starts)]
        return [path for path in others if any(place.lower() in path.lower() for place in places)]

    def _filters(self, places: Sequence[str], chosen: Sequence[Test]) -> list[str]:
        """Ends each folder in a slash, so that it is no part of a longer name."""
        files = set(self.files(chosen))
        return [place if place in files else f"{place}/" for place in places]


class Vitest(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Vitest runs every test file whose path holds an argument, and then watches unless it is told not to."""
        once = [] if {"run", "--run", "test"} & {*self.invocation.program, *self.invocation.options} else ["--run"]
        for places in batches(self.places(chosen, suite)):
            unwanted = [_escaped(path) for path in self._namesakes(places, chosen, suite)]
            excluded = batches(f"--exclude={path}" for path in unwanted)[0]
            yield self._command([*once, *map(not_a_flag, self._filters(places, chosen)), *excluded])


class Jest(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Jest takes regular expressions. A script that ends in an option with a list would swallow them."""
        once = ["--watchAll=false"] if self.invocation.program[-1] == "test" else []
        options = self.invocation.options
        is_list_open = (
            bool(options) and not options[-1].startswith("-") and options[-2:-1] not in (("--config",), ("-c",))
        )
        for places in batches(self.places(chosen, suite)):
            if self._namesakes(places, chosen, suite) or (places and is_list_open):
                files = [path for path in self.files(chosen) if any(f"{path}/".startswith(f"{p}/") for p in places)]
                yield from (
                    self._command([*once, "--runTestsByPath", *each]) for each in batches(map(not_a_flag, files))
                )
            else:
                yield self._command([*once, *map(_pattern, self._filters(places, chosen))])


class Playwright(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Playwright takes regular expressions."""
        for places in batches(self.places(chosen, suite)):
            start = "[/]" if self._namesakes(places, chosen, suite) else ""
            yield self._command([start + _pattern(place) for place in self._filters(places, chosen)])


class Mocha(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Mocha adds its arguments to the `spec` of its settings, so the other files have to be ignored."""
        if "spec" not in self.configuration.values:
            return super().commands(chosen, suite)
        wanted = set(self.files(chosen))
        ignored = batches(f"--ignore={_escaped(path)}" for path in self.files(self.own(suite)) if path not in wanted)
        values = {key: value for key, value in self.configuration.values.items() if key not in ("spec", "$schema")}
        listed = [
            (key, each) for key, value in values.items() for each in (value if isinstance(value, list) else [value])
        ]
        if len(ignored) == 1 or not all(isinstance(value, str | int) for _, value in listed):
            return iter([self._command([*self.invocation.places, *ignored[0]])])
        options = [f"--{key}={str(value).lower() if isinstance(value, bool) else value}" for key, value in listed]
        files = batches(map(not_a_flag, self.files(chosen)))
        return (self._command(["--no-config", "--no-package", *options, *batch]) for batch in files)


class Cypress(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Cypress runs one kind of test at a time, and takes globs that are joined by commas."""
        for scope in self.configuration.scopes:
            files = self.files(test for test in chosen if self.scope_of(test.path) is scope)
            options = [option for option in scope.options if option not in self.invocation.options]
            for batch in batches(not_a_flag(_escaped(path).replace(",", "?")) for path in files) if files else ():
                yield self._command([*options, "--spec", ",".join(batch)])


class Bun(PackageRunner):
    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """An argument is a path only if it starts like one."""
        return (self._command(batch) for batch in batches(f"./{path}" for path in self.files(chosen)))


class WholeScript(Runner):
    """A `test` script that starts a runner which we do not know, and so cannot give files to."""

    name = "the test script"

    def __init__(self, folder: str, project: Project) -> None:
        super().__init__(folder, [join(folder, "package.json")])
        self._project = project

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        yield script_command(package_manager(self.folder, self._project), "test", [])


RUNNERS: dict[str, type[PackageRunner]] = {
    "vitest": Vitest,
    "jest": Jest,
    "mocha": Mocha,
    "playwright": Playwright,
    "cypress": Cypress,
    "node --test": PackageRunner,
    "bun test": Bun,
}


def _escaped(path: str) -> str:
    """Escapes a path for a glob or a regular expression. A dot is left as it is, which matches little else."""
    return re.sub(r"[][(){}+*?^$|\\]", r"\\\g<0>", path)


def _pattern(path: str) -> str:
    return re.sub("^-", "[-]", _escaped(path))
