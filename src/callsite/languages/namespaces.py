"""The locator of languages whose names live in namespaces, whichever files declare them. It finds only includes."""

from __future__ import annotations

import posixpath

from msgspec import Struct

from callsite.facts.locating import InFile, InFolder, Location, Reader


class NamespaceLocator(Struct, eq=False):
    separator: str
    packages_are_lowercase: bool = False

    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        path = posixpath.normpath(posixpath.join(folder, specifier))
        return InFile(path) if reader.is_file(path) else None

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        return None

    def package(self, outside_name: str) -> str:
        parts = outside_name.replace(self.separator, ".").split(".")
        if not self.packages_are_lowercase:
            return parts[0]
        end = next((at for at, name in enumerate(parts) if name[:1].isupper()), len(parts) - 1)
        return ".".join(parts[: max(end, 1)])
