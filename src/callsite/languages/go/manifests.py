"""Reads `go.mod` and `go.work`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_MODULE = re.compile(r'^\s*module\s*\(?\s*["`]?([^\s"`)]+)', re.MULTILINE)
_REPLACE = re.compile(r'^\s*(?:replace\s+)?"?([^\s"]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.[^\s"]*)', re.MULTILINE)
_USE = re.compile(r'^\s*(?:use\s+)?"?([^\s"()]+)"?\s*$', re.MULTILINE)


class Manifest(NamedTuple):
    """A `go.mod` or a `go.work`. Folders are relative to it."""

    module: str | None
    replaced: list[tuple[str, str]]
    used: list[str]
    words: list[str]
    """Its whole text but for comments, which has the path of every module that it declares or requires."""


@lru_cache(maxsize=1024)
def read_manifest(text: str) -> Manifest:
    text = re.sub(r"//.*", "", text)
    module = _MODULE.search(text)
    return Manifest(module[1] if module else None, _REPLACE.findall(text), _USE.findall(text), text.split())
