"""pytest's settings: which file holds them, and which files and names they make it collect."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from callsite.languages.folders import join, upwards
from callsite.languages.python.manifests import parse_ini, parse_toml, values_at
from callsite.languages.suites import Project, seen_from

_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
"""In the order in which pytest tries them. The first four count even if they are empty."""
_DEFAULTS = {
    "python_files": "test_*.py *_test.py",
    "python_classes": "Test",
    "python_functions": "test",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
}


class Settings:
    """The settings of one project. Its paths are from the root of the repository."""

    def __init__(self, folder: str, path: str | None = None, values: Mapping[str, object] | None = None) -> None:
        self.folder = folder
        self.path = path
        """None if the project has no settings for pytest."""
        self._words = {key: _words(value) for key, value in {**_DEFAULTS, **(values or {})}.items()}
        for override in self.option("-o", "--override-ini"):
            key, _, value = override.partition("=")
            self._words[key] = _words(value)
        self.has_own_files = self.words("python_files") != _DEFAULTS["python_files"].split()
        self.has_doctest_modules = "--doctest-modules" in self.words("addopts")
        self._doctest_globs = self.option("--doctest-glob") or ["test*.txt"]

    def words(self, key: str) -> list[str]:
        return self._words.get(key, [])

    def option(self, *flags: str) -> list[str]:
        """Returns the values that `addopts` gives to an option."""
        words, found = self.words("addopts"), []
        for word, following in zip(words, [*words[1:], ""], strict=False):
            flag, has_value, value = word.partition("=")
            if flag in flags:
                found.append(value if has_value else following)
        return found

    def is_test_file(self, path: str) -> bool:
        return path.endswith(".py") and _matches(path, self.words("python_files"))

    def is_doctest_file(self, path: str) -> bool:
        if path.endswith(".py"):
            return self.has_doctest_modules and posixpath.basename(path) not in ("setup.py", "__main__.py")
        return _matches(path, self._doctest_globs)

    def is_test_name(self, key: str, name: str) -> bool:
        """Whether `python_classes` or `python_functions` takes a name. Each of their words is a prefix or a glob."""
        return any(name.startswith(word) or fnmatchcase(name, word) for word in self.words(key))

    def searches(self, path: str) -> bool:
        """Whether pytest comes to a file when it is started with no arguments."""
        places = [place for place in upwards(seen_from(self.folder, path)) if place]
        ignored = [join("", each) for each in self.option("--ignore")]
        if any(place in ignored or _matches(place, self.option("--ignore-glob")) for place in places):
            return False
        starts = [join("", each) for each in self.words("testpaths")]
        for depth, place in enumerate(places):
            if any(fnmatchcase(place, start) or fnmatchcase(place, start.replace("**/", "")) for start in starts):
                return True
            if depth and _matches(place, self.words("norecursedirs")):
                return False
        return not starts or "" in starts


def settings_in(folder: str, project: Project) -> Settings | None:
    """Returns the settings that a file in this very folder gives."""
    for name in _FILES:
        path = join(folder, name)
        if project.has(path) and (values := _section(name, project.text(path))) is not None:
            return Settings(folder, path, values)
    return None


def plugin_names(settings: Settings, project: Project) -> Iterator[str]:
    """Yields the modules that `-p` and the project's own `pytest11` entry points make pytest load."""
    yield from settings.option("-p")
    text = project.text(join(settings.folder, "pyproject.toml"))
    manifest = parse_toml(text) if "pytest11" in text else {}
    for keys in (["project", "entry-points"], ["tool", "poetry", "plugins"]):
        yield from (str(value).partition(":")[0] for value in values_at(manifest, [*keys, "pytest11", "*"]))
    for name in ("setup.cfg", "setup.py"):
        listed = project.text(join(settings.folder, name)).partition("pytest11")[2].partition("]")[0]
        yield from re.findall(r"\w *= *([\w.]+)", listed)


def _section(file_name: str, text: str) -> Mapping[str, object] | None:
    is_dedicated = "pytest" in file_name
    if "pytest" not in text:
        return {} if is_dedicated else None
    if file_name.endswith(".toml"):
        found = next(values_at(parse_toml(text), ["pytest"] if is_dedicated else ["tool", "pytest"]), None)
        found = found.get("ini_options", found) if isinstance(found, dict) else None
    else:
        found = parse_ini(text).get("tool:pytest" if file_name == "setup.cfg" else "pytest")
    return found if isinstance(found, dict) else {} if is_dedicated else None


def _words(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    try:
        return shlex.split(str(value))
    except ValueError:
        return str(value).split()


def _matches(path: str, globs: Iterable[str]) -> bool:
    """A glob without a slash is for the last name of a path, and any other is for its end."""
    name = posixpath.basename(path)
    return any(fnmatchcase(f"/{path}", f"*/{glob}") if "/" in glob else fnmatchcase(name, glob) for glob in globs)
