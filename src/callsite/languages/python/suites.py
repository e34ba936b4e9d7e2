"""The tests of each Python project in a repository, and which of pytest, unittest and Django runs them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from callsite.languages.folders import join, upwards
from callsite.languages.python.collection import Module
from callsite.languages.python.pytest_settings import Settings, plugin_names, settings_in
from callsite.languages.python.runners import Django, Pytest, Unittest
from callsite.languages.suites import Project, Runner, Symbol, Test, is_under, nearest_folder, seen_from
from callsite.schema.flags import Flag

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_REQUIREMENTS = (
    "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "noxfile.py", "Pipfile", "Makefile", "requirements.txt",
    "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements-test.txt",
    "requirements_test.txt", "test-requirements.txt", "requirements/dev.txt", "requirements/test.txt",
    "requirements/local.txt",
)  # fmt: skip


def find_tests(files: Sequence[Symbol], project: Project) -> Iterator[Test]:
    @cache
    def configured(folder: str) -> Settings | None:
        return settings_in(folder, project) or (configured(folder.rpartition("/")[0]) if folder else None)

    unconfigured = cache(Settings)

    @cache
    def settings_at(folder: str) -> Settings:
        return configured(folder) or unconfigured(nearest_folder(project, folder, *_PROJECT_FILES) or "")

    by_settings = defaultdict(list)
    for file in files:
        by_settings[settings_at(file.folder)].append(file)
    for settings, own in by_settings.items():
        yield from _Suite(settings, own, project).tests()


class _Suite:
    """The tests that share one file of settings, or one project if there is none."""

    def __init__(self, settings: Settings, files: Sequence[Symbol], project: Project) -> None:
        self._settings = settings
        self._project = project
        self._folder = settings.folder
        self._files = {file.path: file for file in files}
        self._conftests = [file for file in files if file.name == "conftest.py"]
        self._pytest = Pytest(self._folder, [settings.path] if settings.path else [])
        installed = self._modules_named(plugin_names(settings, project))
        self._plugins = [*installed, *self._modules_named(self._listed_plugins())]
        # The graph leads from a test to the fixtures of `pytest_plugins`, but not to those that the settings bring.
        self._fixtures = _fixtures_in(installed, project)

    def tests(self) -> Iterator[Test]:
        other = self._other_runner()
        named = [file for file in self._files.values() if self._is_test_module(file, other)]
        files = list(filter(self._is_searched, named))
        self._pytest.skipped.update({file.path for file in named} - {file.path for file in files})
        self._project.symbols(files)
        modules = {file.path: Module(file, self._settings, self._project) for file in files}
        if isinstance(other, Unittest) and any(m.imports_pytest or m.cases != m.tests for m in modules.values()):
            other = None
        for file in files:
            module = modules[file.path]
            tests = module.tests
            runner: Runner = self._pytest
            is_importable = "." not in seen_from(self._folder, file.path).removesuffix(".py")
            if other and is_importable and module.cases and not module.imports_pytest:
                tests, runner = module.cases, other
            if tests:
                self._note_needs(file, runner)
                setup = self._setup(file)
                yield from (test._replace(starts=[*setup, *test.starts], runner=runner) for test in tests)
        yield from () if other else self._doctests()

    def _other_runner(self) -> Django | Unittest | None:
        """Returns the runner of a project that shows no sign of pytest."""
        if self._settings.path or self._conftests:
            return None
        listed = "\n".join(self._project.text(join(above, n)) for above in {"", self._folder} for n in _REQUIREMENTS)
        if "django" in self._project.text(join(self._folder, "manage.py")).lower():
            return None if re.search("pytest[-_]django", listed) else Django(self._folder)
        return None if "pytest" in listed else Unittest(self._folder)

    def _is_test_module(self, file: Symbol, other: Runner | None) -> bool:
        settings = self._settings
        is_by_habit = file.name == "tests.py" and not settings.has_own_files
        is_discovered = other is not None and fnmatchcase(file.name, "test*.py")
        return is_by_habit or is_discovered or settings.is_test_file(file.path)

    def _is_searched(self, file: Symbol) -> bool:
        for conftest in self._conftests:
            if is_under(conftest.folder, file.path) and "collect_ignore" in (text := self._project.text(conftest.path)):
                listed = " ".join(re.findall(r"(?m)^collect_ignore(?:_glob)? *= *\[([^]()]*)\]", text))
                globs = [join(conftest.folder, each) for each in re.findall(r"""["']([^"'\n]+)["']""", listed)]
                if any(fnmatchcase(place, glob) for place in upwards(file.path) for glob in globs):
                    return False
        return self._settings.searches(file.path)

    def _note_needs(self, file: Symbol, runner: Runner) -> None:
        """Tells a runner what it takes to find a file, and the modules that the file imports."""
        if isinstance(runner, Django):
            folders = [folder for folder in upwards(file.folder) if len(folder) > len(self._folder)]
            if not file.name.startswith("test") or not all(map(self._is_package, folders)):
                runner.unsearched.add(file.path)
        elif isinstance(runner, Unittest) and file.folder != self._folder:
            siblings = (join(file.folder, f"{name}.py") for name in _imported_names(self._project.text(file.path)))
            if any(path in self._files for path in siblings):
                runner.import_folders.add(file.folder)
        elif isinstance(runner, Pytest):
            if not (self._settings.is_test_file(file.path) or self._settings.is_doctest_file(file.path)):
                runner.unsearched.add(file.path)
            runner.needs_folder_on_path = runner.needs_folder_on_path or self._needs_folder_on_path(file)

    def _needs_folder_on_path(self, file: Symbol) -> bool:
        """pytest adds only `pythonpath`, and the folders above the packages of a test and its `conftest.py` files."""
        loaded = [file, *(each for each in self._conftests if is_under(each.folder, file.path))]
        added = {next((up for up in upwards(each.folder) if not self._is_package(up)), "") for each in loaded}
        if self._folder in added or "." in self._settings.words("pythonpath"):
            return False
        imported = (target.path for each in loaded for target in self._project.imported(each))
        tops = {seen_from(self._folder, path).partition("/")[0].removesuffix(".py") for path in imported}
        written = {name for each in loaded for name in _imported_names(self._project.text(each.path))}
        manifest = self._project.text(join(self._folder, "pyproject.toml"))
        is_installed = "[build-system]" in manifest or self._project.has(join(self._folder, "setup.py"))
        return bool(tops & written) and not is_installed

    def _is_package(self, folder: str) -> bool:
        return self._project.has(join(folder, "__init__.py"))

    def _modules_named(self, names: Iterable[str]) -> list[Symbol]:
        ends = tuple(f"/{name.replace('.', '/')}{end}" for name in names for end in (".py", "/__init__.py"))
        return [file for path, file in self._files.items() if f"/{path}".endswith(ends)] if ends else []

    def _listed_plugins(self) -> Iterator[str]:
        for conftest in self._conftests:
            listed = re.findall(r"(?m)^pytest_plugins\b[^=\n]*= *([\[(][^])]*|.*)", self._project.text(conftest.path))
            yield from re.findall(r"""["']([\w.]+)["']""", " ".join(listed))

    def _setup(self, file: Symbol) -> list[int]:
        """Returns the plug-ins, and their fixtures whose names the file or a `conftest.py` above it spells."""
        plugins = [plugin.id for plugin in self._plugins]
        if not self._fixtures:
            return plugins
        askers = [file, *(each for each in self._conftests if is_under(each.folder, file.path))]
        words = {word for each in askers for word in re.findall(r"\w+", self._project.text(each.path))}
        unasked, asked = dict(self._fixtures), []
        while found := [fixture for fixture, (name, _) in unasked.items() if name in words]:
            asked += found
            words = {word for fixture in found for word in unasked.pop(fixture)[1]}
        return [*plugins, *asked]

    def _doctests(self) -> Iterator[Test]:
        files = [file for file in self._files.values() if self._settings.is_doctest_file(file.path)]
        files = [file for file in files if ">>>" in self._project.text(file.path) and self._is_searched(file)]
        symbols = self._project.symbols(files)
        for file in files:
            examples = [each.id for each in symbols[file.path] if each.flags & Flag.EXAMPLE and each.parent == file.id]
            if examples:
                self._note_needs(file, self._pytest)
                yield Test(file.path, None, len(examples), [*self._setup(file), *examples], self._pytest)


def _imported_names(text: str) -> list[str]:
    return re.findall(r"(?m)^(?:from|import) +(\w+)", text)


def _fixtures_in(files: Sequence[Symbol], project: Project) -> dict[int, tuple[str, list[str]]]:
    """Returns, by its id, the name under which each fixture is asked for and the words in its source."""
    found = {}
    for path, symbols in project.symbols(files).items():
        for symbol in symbols:
            if any("fixture" in name for name in project.decorators(symbol)):
                source = "\n".join((project.lines(path) or ())[symbol.start_line - 1 : symbol.end_line])
                given = re.search(r"""\bname *= *["'](\w+)""", source.partition("def ")[0])
                found[symbol.id] = given[1] if given else symbol.name, re.findall(r"\w+", source)
    return found
