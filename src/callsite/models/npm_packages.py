"""Which npm package a file belongs to, and what that package depends on."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from callsite.languages.typescript.manifests import parse_json, table

if TYPE_CHECKING:
    from callsite.resolve.units import World

_MANIFEST = "package.json"
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies")


def package_folder(w: World, folder: str) -> str | None:
    """Returns the nearest folder, from this one upwards, that has a `package.json`."""
    while not w.is_file(posixpath.join(folder, _MANIFEST)):
        if not folder:
            return None
        folder = posixpath.dirname(folder)
    return folder


def dependencies(w: World, folder: str) -> set[str]:
    """Returns the names of the packages that the `package.json` in this folder lists."""
    manifest = parse_json(w.text(posixpath.join(folder, _MANIFEST)))
    return {name for key in _DEPENDENCY_TABLES for name in table(manifest, key)}
