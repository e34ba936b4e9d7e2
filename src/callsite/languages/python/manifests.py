"""Reads Python's manifests: the packages that a project offers, and its commands."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from callsite.languages.projects import Command, Package

_SCRIPT_TABLES = ("project.scripts", "project.gui-scripts", "tool.poetry.scripts")
_DISTRIBUTION_NAME = r"""(?im)^\s*name\s*[:=]\s*["']?([\w.-]+)"""
"""One pattern serves all four manifests, since `setup.py` is a program and can only be searched."""
_SOURCE_FOLDERS = ("", "src", "lib")


def installed_commands(file_name: str, text: str) -> Iterator[Command]:
    """Yields the scripts, each of which is written as `package.module:object.attribute [extra]`."""
    scripts = _scripts_in_setup_cfg(text) if file_name == "setup.cfg" else _scripts_in_pyproject(text)
    for name, target in scripts:
        module, _, attributes = target.partition("[")[0].partition(":")
        yield Command(name, target, module.strip(), attributes.strip().split("."))


def offered_packages(path: str, text: str, sources: Callable[[str], Iterable[str]]) -> Iterator[Package]:
    """A distribution's name need not be that of its packages, so they are taken from its layout."""
    folder, file_name = posixpath.split(path)
    if file_name == "METADATA":
        if not folder.endswith(".dist-info"):
            return
        folder = posixpath.dirname(folder)
    names = {re.sub(r"[-.]", "_", name).lower() for name in re.findall(_DISTRIBUTION_NAME, text)}
    for source in sources(folder):
        *folders, name = source.removeprefix(folder).lstrip("/").split("/")
        if name == "__init__.py" and folders:
            name = folders.pop()
        elif not name.endswith(".py") or (name := name.removesuffix(".py")).lower() not in names:
            continue
        if "/".join(folders) in _SOURCE_FOLDERS:
            yield Package(name, posixpath.join(folder, *folders))


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    import configparser

    settings = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        settings.read_string(text)
    except configparser.Error:
        return {}
    return {section: dict(settings[section]) for section in settings.sections()}


def values_at(value: object, keys: list[str]) -> Iterator[object]:
    """Follows the keys through tables, and through each item of a list. The key `*` takes every value of a table."""
    if isinstance(value, list):
        for item in value:
            yield from values_at(item, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict):
        yield from values_at(list(value.values()) if keys[0] == "*" else value.get(keys[0]), keys[1:])


def _scripts_in_pyproject(text: str) -> Iterator[tuple[str, str]]:
    settings = parse_toml(text)
    for setting in _SCRIPT_TABLES:
        for table in values_at(settings, setting.split(".")):
            if isinstance(table, dict):
                yield from ((name, target) for name, target in table.items() if isinstance(target, str))


def _scripts_in_setup_cfg(text: str) -> Iterator[tuple[str, str]]:
    entry_points = parse_ini(text).get("options.entry_points", {})
    for key in ("console_scripts", "gui_scripts"):
        yield from re.findall(r"(\S+?) *= *(\S+)", entry_points.get(key, ""))
