"""The tests of each Python project in a repository, and which of pytest, unittest and Django runs them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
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

    def tests(self) -> Iterator[Test]:
        other = self._other_runner()
        files = [file for file in self._files.values() if self._is_test_module(file, other)]
        self._project.symbols(files)
        modules = {file.path: Module(file, self._settings, self._project) for file in files}
        if isinstance(other, Unittest) and any(module.needs_pytest for module in modules.values()):
            other = None
        plugins = list(self._plugins())
        for file in files:
            module = modules[file.path]
            is_importable = "." not in seen_from(self._folder, file.path).removesuffix(".py")
            runner: Runner = other if other and is_importable and not module.needs_pytest else self._pytest
            if module.tests:
                self._note_needs(file, runner)
            setup = self._setup(file, plugins)
            yield from (test._replace(starts=[*setup, *test.starts], runner=runner) for test in module.tests)
        yield from () if other else self._doctests(plugins)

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
        return (is_by_habit or is_discovered or settings.is_test_file(file.path)) and self._is_searched(file)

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

    def _plugins(self) -> Iterator[Symbol]:
        """Yields the project's modules that pytest loads for every test."""
        names = set(plugin_names(self._settings, self._project))
        for conftest in self._conftests:
            listed = re.findall(r"(?m)^pytest_plugins\b[^=\n]*= *([\[(][^])]*|.*)", self._project.text(conftest.path))
            names.update(re.findall(r"""["']([\w.]+)["']""", " ".join(listed)))
        ends = tuple(f"/{name.replace('.', '/')}{end}" for name in names for end in (".py", "/__init__.py"))
        return (file for path, file in self._files.items() if f"/{path}".endswith(ends))

    def _setup(self, file: Symbol, plugins: Sequence[Symbol]) -> list[int]:
        return [plugin.id for plugin in plugins]

    def _doctests(self, plugins: Sequence[Symbol]) -> Iterator[Test]:
        files = [file for file in self._files.values() if self._settings.is_doctest_file(file.path)]
        files = [file for file in files if ">>>" in self._project.text(file.path) and self._is_searched(file)]
        symbols = self._project.symbols(files)
        for file in files:
            examples = [each.id for each in symbols[file.path] if each.flags & Flag.EXAMPLE and each.parent == file.id]
            if examples:
                self._note_needs(file, self._pytest)
                yield Test(file.path, None, len(examples), [*self._setup(file, plugins), *examples], self._pytest)


def _imported_names(text: str) -> list[str]:
    return re.findall(r"(?m)^(?:from|import) +(\w+)", text)
