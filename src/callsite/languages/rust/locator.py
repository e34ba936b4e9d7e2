"""Where a Rust module's file is, and which crate a name stands for."""

from __future__ import annotations

import posixpath
import tomllib
from functools import lru_cache
from typing import Any

from callsite.facts.locating import Elsewhere, InFile, InFolder, Location, Reader
from callsite.languages.folders import join, upwards

CRATE = "crate "
"""Before a crate's name. Any other specifier lists, with `|` between them, the files that a module may be in."""

_TOOLCHAIN = frozenset({"proc_macro", "test"})
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")

_Table = dict[str, Any]


class RustLocator:
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        if specifier.startswith(CRATE):
            return _crate(specifier.removeprefix(CRATE), folder, reader)
        paths = (join(folder, relative) for relative in specifier.split("|"))
        return next((InFile(path) for path in paths if reader.is_file(path)), None)

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        return None

    def package(self, outside_name: str) -> str:
        return outside_name.partition(".")[0]


def _crate(name: str, folder: str, reader: Reader) -> Location | None:
    homes = [above for above in upwards(folder) if join(above, "Cargo.toml") in reader.named("Cargo.toml")]
    if homes and name == _library_name(_manifest(homes[0], reader)) and (own := _library(homes[0], reader)):
        return own
    for key, wanted in _dependencies(_manifest(homes[0], reader)).items() if homes else ():
        base, is_renamed = homes[0], "package" in wanted
        if wanted.get("workspace"):
            base = next((home for home in homes if "workspace" in _manifest(home, reader)), base)
            wanted = _table(_manifest(base, reader), "workspace", "dependencies", key)
        home = join(base, wanted["path"]) if isinstance(wanted.get("path"), str) else _patched(key, homes, reader)
        called = _library_name(_manifest(home, reader)) if home is not None and not is_renamed else None
        if name in (key.replace("-", "_"), called):
            return (home is not None and _library(home, reader)) or Elsewhere(name)
    return Elsewhere(name) if name in _TOOLCHAIN else None


def _patched(package: str, homes: list[str], reader: Reader) -> str | None:
    """The folder that a `[patch]` table puts in place of a published crate."""
    for home in homes:
        patches = _table(_manifest(home, reader), "patch")
        for registry in patches:
            if isinstance(path := _table(patches, registry, package).get("path"), str):
                return join(home, path)
    return None


def _dependencies(manifest: _Table) -> dict[str, _Table]:
    targets = _table(manifest, "target")
    holders = [manifest, *(_table(targets, target) for target in targets)]
    tables = [_table(holder, name) for holder in holders for name in _DEPENDENCY_TABLES]
    return {key: _table(table, key) for table in tables for key in table}


def _library(home: str, reader: Reader) -> InFile | None:
    path = join(home, str(_table(_manifest(home, reader), "lib").get("path", posixpath.join("src", "lib.rs"))))
    return InFile(path) if reader.is_file(path) else None


def _library_name(manifest: _Table) -> str:
    return str(_table(manifest, "lib").get("name") or _table(manifest, "package").get("name")).replace("-", "_")


def _manifest(home: str, reader: Reader) -> _Table:
    return _parsed(reader.text(join(home, "Cargo.toml")) or "")


@lru_cache(maxsize=1024)
def _parsed(text: str) -> _Table:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def _table(table: _Table, *keys: str) -> _Table:
    """A nested table, which is empty if it is missing or is something else."""
    for key in keys:
        inner = table.get(key)
        table = inner if isinstance(inner, dict) else {}
    return table
