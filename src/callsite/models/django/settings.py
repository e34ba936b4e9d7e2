"""Which modules are a project's settings, and so what `django.conf.settings.NAME` names."""

from __future__ import annotations

import posixpath
import re

from callsite.facts.configuration import CONSTANTS, ENVIRONMENT
from callsite.facts.files import shared_key
from callsite.facts.locating import InFile
from callsite.languages.catalogue import is_test_path
from callsite.models import python_names as names
from callsite.resolve import evaluation, modules
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Module, Outside, Values, merge

SETTINGS = "django.conf.settings"
_VARIABLE = "DJANGO_SETTINGS_MODULE"
_MANIFESTS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
_IN_MANIFEST = re.compile(rf"""(?:{_VARIABLE}|django_settings_module|--ds)["']?\s*[=:]\s*["']?([\w.]+)""")
_CONTAINERS = ("builtins.dict", "builtins.list")
_MARKS = ("INSTALLED_APPS", "ROOT_URLCONF")
"""A module that defines one of these is a settings module, whether or not anything names it."""


def entry_modules(w: World, unit: Unit) -> tuple[Unit, ...]:
    """Returns the settings modules that a run may start from."""
    return w.memo.get((unit.language, "settings modules"), _entry_modules, w, unit)


def _entry_modules(w: World, unit: Unit) -> tuple[Unit, ...]:
    family = unit.language.family
    found = [each.unit for mark in _MARKS for each in w.published(shared_key(CONSTANTS, mark), family)]
    for write in w.published(shared_key(ENVIRONMENT, _VARIABLE), family):
        for dotted in names.texts(w, write.unit, write.definition.value):
            found += names.units_of(w, modules.module(w, write.unit, dotted))
    for path in (path for name in _MANIFESTS for path in w.named(name)):
        for dotted in _IN_MANIFEST.findall(w.text(path) or ""):
            location = unit.language.locator.locate(dotted, posixpath.dirname(path), w)
            found += filter(None, [w.unit(location.path)] if type(location) is InFile else [])
    return tuple(dict.fromkeys(found))


def sources(w: World, unit: Unit) -> tuple[Unit, ...]:
    """Returns a module, and those whose names it takes by `import *`."""
    return w.memo.get((unit, "settings sources"), _sources, w, unit)


def _sources(w: World, unit: Unit) -> tuple[Unit, ...]:
    found = [unit]
    for each in found:
        for wildcard in each.definitions[0].wildcards:
            found += [one for one in names.units_of(w, evaluation.evaluate(w, each, wildcard)) if one not in found]
    return tuple(found)


def entries_of(w: World, unit: Unit) -> list[Unit]:
    """Returns the entry modules that a module is a part or a variant of. With none, it holds no settings."""
    return [
        entry
        for entry in entry_modules(w, unit)
        if unit in sources(w, entry)
        or entry in sources(w, unit)
        or (unit.folder == entry.folder and "settings" in posixpath.basename(unit.folder))
    ]


def _served(w: World, reader: Unit) -> list[Unit]:
    """Returns the entry modules of the project that a file is in. A repository may hold several, or a library too."""
    roots = {entry: _root(w, entry) for entry in entry_modules(w, reader)}
    roots = {entry: root for entry, root in roots.items() if not root or reader.path.startswith(f"{root}/")}
    nearest = max(roots.values(), key=len, default="")
    return [entry for entry, root in roots.items() if root == nearest]


def _root(w: World, entry: Unit) -> str:
    """Returns the nearest folder around a settings module that has `manage.py`, or else the repository's root."""
    folder = entry.folder
    while folder and not w.is_file(f"{folder}/manage.py"):
        folder = posixpath.dirname(folder)
    return folder


def definitions(w: World, reader: Unit, name: str) -> list[Symbol]:
    """Returns the definitions of a setting that a file may be run with."""
    found = w.published(shared_key(CONSTANTS, name), reader.language.family)
    served = _served(w, reader) if found else []
    found = [each for each in found if any(entry in served for entry in entries_of(w, each.unit))]
    return [each for each in found if not is_test_path(each.unit.path)] or found


def setting(w: World, reader: Unit, name: str) -> Values | None:
    """Returns what `settings.NAME` binds to. Code that only tests give settings to is run with others too."""
    found = definitions(w, reader, name) if name.isupper() else []
    if not found:
        return None
    is_of_tests = is_test_path(found[0].unit.path) and not is_test_path(reader.path)
    return (*(each.ref for each in found), *([Outside(f"{SETTINGS}.{name}", 1)] if is_of_tests else []))


def container(w: World, reader: Unit, name: str) -> Values | None:
    """Returns a setting as other settings modules give it, if each of the project's makes it a dict or a list."""
    found = definitions(w, reader, name) if name.isupper() else []
    held = merge([evaluation.held_by(w, each) for each in found])
    classes = [each.cls for each in held if type(each) is Instance and each.cls.outside_name in _CONTAINERS]
    return tuple(map(Instance, dict.fromkeys(classes))) if held and len(classes) == len(held) else None


def texts(w: World, reader: Unit, name: str) -> list[str]:
    found = definitions(w, reader, name)
    return list(dict.fromkeys(text for each in found for text in names.texts(w, each.unit, each.definition.value)))


def as_modules(w: World, reader: Unit) -> Values:
    return tuple(Module(InFile(each.path), reader) for entry in _served(w, reader) for each in sources(w, entry))
