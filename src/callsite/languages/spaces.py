"""The locator of languages in which an import names a space, whatever files declare it."""

from __future__ import annotations

from dataclasses import dataclass

from callsite.facts.locating import InFile, InFolder, InSpace, Location, Reader


@dataclass(frozen=True, slots=True)
class SpaceLocator:
    separator: str
    packages_are_lowercase: bool = False

    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        return InSpace(specifier)

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        return None

    def package(self, outside_name: str) -> str:
        parts = outside_name.replace(self.separator, ".").split(".")
        if not self.packages_are_lowercase:
            return parts[0]
        end = next((at for at, name in enumerate(parts) if name[:1].isupper()), len(parts) - 1)
        return ".".join(parts[: max(end, 1)])
