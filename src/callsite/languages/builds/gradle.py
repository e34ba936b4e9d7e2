"""Gradle's projects. Their scripts are programs, so only the literals in them can be read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, Dependencies, nearest_with
from callsite.languages.folders import join, upwards

SCRIPTS = ("build.gradle", "build.gradle.kts")
SETTINGS = ("settings.gradle", "settings.gradle.kts")
_COMMENT = re.compile(r"(?m)(?:^|(?<=\s))//.*")
_INCLUDE = re.compile(r"""\binclude\b[ (]((?:\s*["'][^"'\n]+["']\s*,?)+)""")
_MOVED = re.compile(r"""project\(["']([^"'\n]+)["']\)\.projectDir *=[^"'\n]*["'](?:\$\{?\w+\}?/)?([^"'\n]+)["']""")
_NAMED = re.compile(r"""\bproject\(\s*(?:path\s*[:=]\s*)?["']([^"'\n]+)["']""")
_ACCESSOR = re.compile(r"\bprojects\.([\w.]+)")


class Gradle(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        """A project that the settings include needs no script of its own."""
        scripted = nearest_with((*SCRIPTS, *SETTINGS), folder, reader)
        if scripted is None:
            return None
        homes = {scripted, *included_projects(scripted, _text(scripted, SETTINGS, reader)).values()}
        return next(above for above in upwards(folder) if above in homes)

    def build_of(self, module: str, reader: Reader) -> Dependencies:
        projects = {_comparable(name): folder for name, folder in _projects(module, reader).items()}

        def dependencies(folder: str) -> list[str]:
            script = _text(folder, SCRIPTS, reader)
            named = map(_comparable, (*_NAMED.findall(script), *_ACCESSOR.findall(script)))
            return [projects[name] for name in named if name in projects]

        return dependencies


def _text(folder: str, file_names: Iterable[str], reader: Reader) -> str:
    return _COMMENT.sub("", "\n".join(reader.text(join(folder, name)) or "" for name in file_names))


def _projects(folder: str, reader: Reader) -> dict[str, str]:
    """The folder of each project in the build that a folder is part of, by the project's path."""
    root = nearest_with(SETTINGS, folder, reader)
    if root is None:
        return {}
    homes = {path.rpartition("/")[0] for name in SCRIPTS for path in reader.named(name)}
    scripted = {home[len(root) :].strip("/").replace("/", ":"): home for home in homes if root in upwards(home)}
    return scripted | included_projects(root, _text(root, SETTINGS, reader))


@lru_cache(maxsize=64)
def included_projects(root: str, settings: str) -> dict[str, str]:
    """The folder of each project that the text of the settings includes, by the project's path."""
    listed = (name for names in _INCLUDE.findall(settings) for name in re.findall(r"""["']:?([^"']+)["']""", names))
    found = {name: join(root, name.replace(":", "/")) for name in listed}
    return found | {name.lstrip(":"): join(root, folder) for name, folder in _MOVED.findall(settings)}


def _comparable(name: str) -> str:
    """The same for the path `:core:data-api` and for its accessor `core.dataApi`."""
    return re.sub(r"[-_]", "", name).replace(":", ".").strip(".").lower()
