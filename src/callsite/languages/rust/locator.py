"""Where a Rust module's file is, and which crate a name stands for."""

from __future__ import annotations

import posixpath

from callsite.facts.locating import Elsewhere, InFile, Location, Locator, Reader
from callsite.languages.folders import join, upwards
from callsite.languages.rust.manifests import Table, dependencies, library_name, read_manifest, table

CRATE = "crate "
"""The prefix of a specifier that names a crate. Any other lists the files that a module may be in, joined by `|`."""

_TOOLCHAIN = frozenset({"proc_macro", "test"})


class RustLocator(Locator):
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        if specifier.startswith(CRATE):
            return _crate(specifier.removeprefix(CRATE), folder, reader)
        paths = (join(folder, relative) for relative in specifier.split("|"))
        return next((InFile(path) for path in paths if reader.is_file(path)), None)

    def package(self, outside_name: str) -> str:
        return outside_name.partition(".")[0]


def _crate(name: str, folder: str, reader: Reader) -> Location | None:
    homes = [above for above in upwards(folder) if join(above, "Cargo.toml") in reader.named("Cargo.toml")]
    if homes and name == library_name(_manifest(homes[0], reader)) and (own := _library(homes[0], reader)):
        return own
    if homes and isinstance(root := table(_manifest(homes[0], reader), "package").get("workspace"), str):
        homes.insert(1, join(homes[0], root))
    declared = dependencies(_manifest(homes[0], reader)) if homes else {}
    for key, wanted in declared.items():
        base, is_renamed = homes[0], "package" in wanted
        if wanted.get("workspace"):
            base = next((home for home in homes if "workspace" in _manifest(home, reader)), base)
            wanted = table(_manifest(base, reader), "workspace", "dependencies", key)
        path, package = wanted.get("path"), str(wanted.get("package", key))
        home = join(base, path) if isinstance(path, str) else _patched(package, homes, reader)
        called = library_name(_manifest(home, reader)) if home is not None and not is_renamed else None
        if name in (key.replace("-", "_"), called):
            return Elsewhere(name) if home is None or not reader.is_folder(home) else _library(home, reader)
    return Elsewhere(name) if name in _TOOLCHAIN else None


def _patched(package: str, homes: list[str], reader: Reader) -> str | None:
    """The folder that a `[patch]` or `[replace]` table puts in place of a published crate."""
    for home in homes:
        manifest = _manifest(home, reader)
        patches = [table(manifest, "patch", registry) for registry in table(manifest, "patch")]
        for listed in (*patches, table(manifest, "replace")):
            for key in listed:
                patch = table(listed, key)
                if patch.get("package", key.partition(":")[0]) == package and isinstance(patch.get("path"), str):
                    return join(home, patch["path"])
    return None


def _library(home: str, reader: Reader) -> InFile | None:
    path = join(home, str(table(_manifest(home, reader), "lib").get("path", posixpath.join("src", "lib.rs"))))
    return InFile(path) if reader.is_file(path) else None


def _manifest(home: str, reader: Reader) -> Table:
    return read_manifest(reader.text(join(home, "Cargo.toml")) or "")
