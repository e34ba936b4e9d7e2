"""Finds templates by their names, and what views and templates have published."""

from __future__ import annotations

import re

from callsite.facts.files import HOLE, shared_key
from callsite.languages.catalogue import load
from callsite.models.templates import files, parts
from callsite.resolve.units import Symbol, Unit, World

MAX_MATCHES = 48
"""A computed name that fits more templates says nothing about any of them."""


def published(w: World, namespace: str, name: str) -> list[Symbol]:
    """Unlike `World.published`, it asks no family: a page has the language of its scripts."""
    key = shared_key(namespace, name)
    units = [unit for path in w.publishers(key) if (unit := w.unit(path))]
    return [unit.symbol(index) for unit in units for index in unit.published[key]]


def python_unit(w: World) -> Unit:
    """Returns a unit in whose language the values of templates are looked into."""
    unit = w.stub(load(files.LANGUAGE), "")
    assert unit is not None
    return unit


def texts_of(w: World, template: Unit, member: str) -> list[str]:
    values = (each.definition.value for each in w.own_members(template.symbol(0), member))
    return [parts.spelled(value) for value in values if value is not None]


def find(w: World, name: str) -> tuple[str, ...]:
    """Returns the paths of the templates that a name may stand for. The order of a loader's folders is not known."""
    return () if fits_too_many(w, name) else w.memo.get(("template named", name), _find, w, name)


def fits_too_many(w: World, name: str) -> bool:
    return len(w.memo.get(("template named", name), _find, w, name)) > MAX_MATCHES


def may_find(w: World, name: str, path: str) -> bool:
    """Whether a name may stand for a template, however many others it fits."""
    return name == HOLE or path in w.memo.get(("template named", name), _find, w, name)


def is_certain(name: str, paths: tuple[str, ...]) -> bool:
    return len(paths) == 1 and HOLE not in name


def _find(w: World, name: str) -> tuple[str, ...]:
    if not files.may_be_name(name):
        return ()
    name = name.removeprefix("./").removeprefix("/")
    paths = w.publishers(shared_key(parts.TEMPLATES, parts.key_of(name)))
    start, *rest = map(re.escape, name.split(HOLE))
    # Each part is taken where it first fits, so that no name makes the search slow.
    pattern = re.compile(start + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{p}" for p in rest[-1:]))
    found = [path for path in paths if any(map(pattern.fullmatch, files.names_of(path)))]
    if not found:  # the loader has a folder of another name
        found = [path for path in paths if any(map(pattern.fullmatch, _endings(path)))]
    return tuple(found)


def _endings(path: str) -> list[str]:
    return [path, *(path[slash.end() :] for slash in re.finditer("/", path))]
