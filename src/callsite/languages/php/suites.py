"""The tests that PHPUnit and Pest find by `phpunit.xml`, and the commands that run some of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from xml.etree import ElementTree

from callsite.languages.class_suites import class_tests
from callsite.languages.folders import join
from callsite.languages.suites import (
    Command,
    Project,
    Runner,
    Symbol,
    Test,
    batches,
    is_under,
    nearest_folder,
    not_a_flag,
)

_SETTINGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
_PEST_TEST = r"(?m)^\s*(?:it|test|arch)\("


class PhpUnit(Runner):
    """PHPUnit, or Pest if the project requires that."""

    def __init__(self, folder: str, project: Project) -> None:
        path = next(filter(project.has, (join(folder, name) for name in _SETTINGS)), None)
        package = nearest_folder(project, folder, "composer.json")
        manifest_path = join(package or "", "composer.json")
        super().__init__(folder, filter(None, [path, None if package is None else manifest_path]))
        manifest = project.text(manifest_path)
        self.name = "pest" if '"pestphp/pest"' in manifest else "phpunit"
        programs = re.search(r'"bin-dir" *: *"([^"]*)"', manifest)
        program = join(package or "", programs[1] if programs else "vendor/bin", self.name)
        self._program = not_a_flag(self.seen(program)) if "phpunit" in manifest or self.name == "pest" else self.name
        self._takes_several = bool(
            re.search(r'"(phpunit/phpunit" *: *"\D*1[1-9]|pestphp/pest" *: *"\D*[3-9])', manifest)
        )
        try:
            settings = ElementTree.fromstring(project.text(path).lstrip() if path else "<phpunit/>")
        except (ElementTree.ParseError, ValueError):
            settings = ElementTree.Element("phpunit")
        self._searched = [
            (tag, join(folder, (each.text or "").strip()), each.get("suffix", "Test.php"))
            for tag in ("exclude", "file", "directory")
            for each in settings.iterfind(f".//testsuite/{tag}")
        ]
        self.setup = [join(folder, settings.get("bootstrap", "")), join(folder, "tests/Pest.php")]

    def finds(self, path: str) -> bool:
        for tag, place, suffix in self._searched:
            if is_under(place.partition("*")[0].rstrip("/"), path) and (tag != "directory" or path.endswith(suffix)):
                return tag != "exclude"
        return not self._searched and path.endswith("Test.php")

    def commands(self, chosen: Sequence[Test], suite: Sequence[Test]) -> Iterator[Command]:
        """Older releases take only one path, so they get a pattern for the classes instead."""
        files = list(map(not_a_flag, self.files(chosen)))
        if self._searched and len(chosen) == len(self.own(suite)):
            yield [self._program]
        elif self._takes_several or len(files) == 1:
            # In a folder that it is given, it looks for the default suffix and excludes nothing.
            is_plain = {(tag, suffix) for tag, _, suffix in self._searched} == {("directory", "Test.php")}
            places = map(not_a_flag, self.places(chosen, suite)) if is_plain and self._takes_several else files
            yield from ([self._program, *batch] for batch in batches(places))
        elif self._searched:
            names = (test.name or test.path.rpartition("/")[2].removesuffix(".php") for test in chosen)
            for batch in batches(dict.fromkeys(re.sub(r"\W", ".?", name) for name in names)):
                yield [self._program, "--filter", rf"/\b({'|'.join(batch)})::/"]
        else:
            yield from ([self._program, file] for file in files)


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    @cache
    def home_of(folder: str) -> str:
        configured = nearest_folder(project, folder, *_SETTINGS)
        return (nearest_folder(project, folder, "composer.json") or "") if configured is None else configured

    runner_at = cache(PhpUnit)
    ids = {file.path: file.id for file in files}
    found = [(file, runner) for file in files if (runner := runner_at(home_of(file.folder), project)).finds(file.path)]
    symbols = project.symbols(file for file, _ in found)
    for file in files:
        if file.name.endswith("Test.php") and not (runner := runner_at(home_of(file.folder), project)).finds(file.path):
            runner.skipped.add(file.path)
    for file, runner in found:
        setup = [ids[path] for path in runner.setup if path in ids]
        tests = list(class_tests(file, project, lambda method: _is_test_method(method, project)))
        if not tests and (size := len(re.findall(_PEST_TEST, project.text(file.path)))):
            tests = [Test(file.path, None, size, [symbol.id for symbol in symbols[file.path]])]
        yield from (test._replace(starts=[*setup, *test.starts], runner=runner) for test in tests)


def _is_test_method(method: Symbol, project: Project) -> bool:
    above = (project.lines(method.path) or ())[max(0, method.start_line - 7) : method.line]
    return method.name.startswith("test") or re.search(r"@test\b[^}]*\Z", "\n".join(above[:-1])) is not None
