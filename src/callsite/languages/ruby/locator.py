"""Which file a `require` loads. The load path is not known, but by convention it holds a few well-known folders."""

from __future__ import annotations

import posixpath

from callsite.facts.locating import Elsewhere, InFile, Location, Reader
from callsite.languages.namespaces import NamespaceLocator

_LOAD_PATH = frozenset({"", "lib", "test", "spec", "app", "src"})


class RubyLocator(NamespaceLocator):
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        file = specifier.removesuffix(".rb") + ".rb"
        if specifier.startswith("."):
            return super().locate(file, folder, reader)
        paths = [path for path in reader.named(posixpath.basename(file)) if f"/{path}".endswith(f"/{file}")]
        paths = [path for path in paths if posixpath.basename(path[: -len(file)].rstrip("/")) in _LOAD_PATH]
        if not paths:
            return Elsewhere(specifier)
        return InFile(max(paths, key=lambda path: len(posixpath.commonpath([path, folder]))))

    def package(self, outside_name: str) -> str:
        return super().package(outside_name).partition("/")[0]
