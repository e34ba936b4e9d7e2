"""Composer's packages, which depend on each other by the names in `composer.json`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from callsite.facts.locating import Reader
from callsite.languages.builds.tool import BuildTool, nearest_with


class _Package(NamedTuple):
    name: str
    requires: frozenset[str]


class Composer(BuildTool):
    def module_of(self, folder: str, reader: Reader) -> str | None:
        return nearest_with(["composer.json"], folder, reader)

    def dependencies(self, module: str, reader: Reader) -> Iterable[str]:
        packages = {path.rpartition("/")[0]: _read(reader.text(path) or "") for path in reader.named("composer.json")}
        return [folder for folder, package in packages.items() if package.name in packages[module].requires]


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
