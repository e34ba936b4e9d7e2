"""Composer's packages, which depend on each other by the names in `composer.json`."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import NamedTuple

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, Dependencies, nearest_with


class _Package(NamedTuple):
    name: str
    requires: frozenset[str]


class Composer(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        return nearest_with(["composer.json"], folder, reader)

    def build_of(self, module: str, reader: Reader) -> Dependencies:
        packages = {path.rpartition("/")[0]: _read(reader.text(path) or "") for path in reader.named("composer.json")}
        by_name: dict[str, list[str]] = {}
        for folder, package in packages.items():
            by_name.setdefault(package.name, []).append(folder)
        return lambda folder: [each for name in packages[folder].requires for each in by_name.get(name, ())]


@lru_cache(maxsize=1024)
def _read(text: str) -> _Package:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict):
        return _Package("", frozenset())
    tables = [table for key in ("require", "require-dev", "replace") if isinstance(table := settings.get(key), dict)]
    return _Package(str(settings.get("name", "")), frozenset(name for table in tables for name in table))
