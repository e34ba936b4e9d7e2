"""Reads `go.mod` and `go.work`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_MODULE = re.compile(r'^\s*module\s*\(?\s*["`]?([^\s"`)]+)', re.MULTILINE)
_REPLACE = re.compile(r'^\s*(?:replace\s+)?"?([^\s"]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.[^\s"]*)', re.MULTILINE)
_USE = re.compile(r'^\s*(?:use\s+)?"?([^\s"()]+)"?\s*$', re.MULTILINE)
_TOKEN = re.compile(r'=>|[()]|(?:(?!=>)[^\s"`()])+')


class ModuleVersion(NamedTuple):
    path: str
    version: str
    """It is empty on the left of a `replace` for every version, and on the right for a folder."""


class Manifest(NamedTuple):
    """A `go.mod` or a `go.work`. Folders are relative to it."""

    module: str | None
    replaced: list[tuple[str, str]]
    """The modules that a relative folder replaces."""
    used: list[str]
    words: list[str]
    """Its whole text but for comments, which has the path of every module that it declares or requires."""


class Requirements(NamedTuple):
    """What a `go.mod` or a `go.work` says of the versions to build with."""

    go: str
    toolchain: str
    required: list[ModuleVersion]
    replacements: dict[ModuleVersion, ModuleVersion]


@lru_cache(maxsize=1024)
def read_manifest(text: str) -> Manifest:
    text = re.sub(r"//.*", "", text)
    module = _MODULE.search(text)
    return Manifest(module[1] if module else None, _REPLACE.findall(text), _USE.findall(text), text.split())


@lru_cache(maxsize=1024)
def read_requirements(text: str) -> Requirements:
    go, toolchain, required, replacements = "", "", [], {}
    for directive in _directives(text):
        match directive:
            case ["go", version]:
                go = version
            case ["toolchain", name]:
                toolchain = name.removeprefix("go")
            case ["require", path, version]:
                required.append(ModuleVersion(path, version))
            case ["replace", *words] if "=>" in words[1:-1]:
                arrow = words.index("=>", 1)
                replacements[_module_version(words[:arrow])] = _module_version(words[arrow + 1 :])
    return Requirements(go, toolchain, required, replacements)


def _directives(text: str) -> Iterator[list[str]]:
    """Yields the words of each directive. A line in a block starts with the block's keyword."""
    block: list[str] = []
    for line in text.splitlines():
        words = _TOKEN.findall(line.partition("//")[0])
        if words[-1:] == ["("]:
            block = words[:-1]
        elif words == [")"]:
            block = []
        else:
            yield block + words


def _module_version(words: list[str]) -> ModuleVersion:
    is_folder = words[0].startswith((".", "/"))
    return ModuleVersion(words[0], words[1] if len(words) == 2 and not is_folder else "")
