"""Reads `package.json` and `tsconfig.json`, and tells a package's name and commands."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from callsite.languages.projects import Command, Package

_ENTRY_KEYS = ("main", "module", "exports", "browser", "types", "typings", "files", "publishConfig")
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')


@lru_cache(maxsize=1024)
def parse_json(text: str | None) -> dict[str, Any]:
    """JSON with comments and trailing commas. What is not an object reads as an empty one."""
    try:
        found = _loaded(text or "")
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _loaded(text: str) -> object:
    """Most files are plain JSON, and removing comments takes many times longer than parsing."""
    try:
        return json.loads(text)
    except ValueError:
        return json.loads(_TRAILING_COMMA.sub(r"\1", _NOT_JSON.sub(r"\1", text)))


def table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    found = settings.get(key)
    return found if isinstance(found, dict) else {}


def strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def package_name(text: str | None) -> str | None:
    name = parse_json(text).get("name")
    return name if isinstance(name, str) else None


def is_application(text: str) -> bool:
    """Whether a package is private, or is started by a script and has no entry for others."""
    settings = parse_json(text)
    is_started = not table(settings, "scripts").keys().isdisjoint(("start", "dev", "serve"))
    return settings.get("private") is True or (is_started and settings.keys().isdisjoint(_ENTRY_KEYS))


def offered_packages(path: str, text: str) -> Iterator[Package]:
    if name := package_name(text):
        yield Package(name, posixpath.dirname(path))


def installed_commands(text: str) -> Iterator[Command]:
    """Yields those of `bin`. A single path there is a command with the name of the package."""
    settings, package = parse_json(text), package_name(text)
    files = table(settings, "bin")
    if isinstance(settings.get("bin"), str) and package is not None:
        files = {package.rpartition("/")[2]: settings["bin"]}
    for name, file in files.items():
        if isinstance(file, str):
            yield Command(name, file, "./" + file.removeprefix("./"), None)
