"""The locator of languages whose names live in namespaces, whichever files declare them. It finds only includes."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from callsite.facts.locating import InFile, Location, Locator, Reader
from callsite.languages.builds.tool import BuildTool


class NamespaceLocator(Locator):
    def __init__(self, separator: str, *builds: BuildTool, packages_are_lowercase: bool = False) -> None:
        self.separator = separator
        self.builds = builds
        self.packages_are_lowercase = packages_are_lowercase

    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        path = posixpath.normpath(posixpath.join(folder, specifier))
        return InFile(path) if reader.is_file(path) else None

    def visible(self, paths: Sequence[str], folder: str, reader: Reader) -> Sequence[Sequence[str]]:
        found = (groups for build in self.builds if (groups := build.visible(paths, folder, reader)))
        return next(found, [paths])

    def package(self, outside_name: str) -> str:
        parts = outside_name.replace(self.separator, ".").split(".")
        if not self.packages_are_lowercase:
            return parts[0]
        end = next((at for at, name in enumerate(parts) if name[:1].isupper()), len(parts) - 1)
        return ".".join(parts[: max(end, 1)])
