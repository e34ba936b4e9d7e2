"""The packages that a repository's manifests offer to others: Python distributions, npm packages and Go modules."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from callsite.graph.reads import Reads

_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "METADATA")
_PYTHON_NAME = r"""(?im)^\s*name\s*[:=]\s*["']?([\w.-]+)"""
_SOURCE_FOLDERS = ("", "src", "lib")
_NOT_SHIPPED = frozenset({"docs", "doc", "examples", "example", "benchmarks", "scripts", "tools", "vendor", "testdata"})


class Package(NamedTuple):
    """`name` is what an import of it starts with, and `folder` one from which its own code would find it."""

    family: str
    name: str
    folder: str


def packages_of(reads: Reads) -> Iterator[Package]:
    for manifest in sorted(reads.objects_named([*_PYTHON_MANIFESTS, "package.json", "go.mod"]), key=lambda n: n.path):
        if not manifest.is_place or manifest.is_test or _NOT_SHIPPED & set(manifest.path.split("/")):
            continue
        text = "\n".join(reads.lines(manifest.path) or ())
        if manifest.name == "go.mod":
            if found := re.search(r'(?m)^\s*module\s+"?([^\s"]+)', text):
                yield Package("go", found[1], manifest.folder)
        elif manifest.name == "package.json":
            if name := _npm_name(text):
                yield Package("javascript", name, manifest.folder)
        elif manifest.name != "METADATA":
            yield from _python_packages(reads, manifest.folder, text)
        elif manifest.folder.endswith(".dist-info"):
            yield from _python_packages(reads, posixpath.dirname(manifest.folder), text)


def _npm_name(text: str) -> str | None:
    try:
        name = json.loads(text).get("name")
    except (ValueError, AttributeError, RecursionError):
        return None
    return name if isinstance(name, str) else None


def _python_packages(reads: Reads, folder: str, manifest: str) -> Iterator[Package]:
    """A distribution's name need not be that of its packages, so they are taken from its layout."""
    names = {re.sub(r"[-.]", "_", name).lower() for name in re.findall(_PYTHON_NAME, manifest)}
    for file in reads.files(folder):
        *folders, name = file.path.removeprefix(folder).lstrip("/").split("/")
        if name == "__init__.py" and folders:
            name = folders.pop()
        elif not name.endswith(".py") or (name := name.removesuffix(".py")).lower() not in names:
            continue
        if "/".join(folders) in _SOURCE_FOLDERS and not file.is_test and name not in _NOT_SHIPPED:
            yield Package("python", name, posixpath.join(folder, *folders))
