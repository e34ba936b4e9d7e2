"""Which file a `require` loads. The load path is not known, but by convention it holds a few well-known folders."""

from __future__ import annotations

import posixpath

from callsite.facts.locating import Elsewhere, InFile, Location, Reader, one_of
from callsite.languages.folders import nearest_to
from callsite.languages.namespaces import NamespaceLocator

_LOAD_PATH = frozenset({"", "lib", "test", "spec", "app", "src"})
_NAMED_FOR_LIBRARIES = (_LOAD_PATH - {""}) | {"config"}
"""Below these folders, a file often has the name of the library that it adapts."""


class RubyLocator(NamespaceLocator):
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        file = specifier.removesuffix(".rb") + ".rb"
        if specifier.startswith("."):
            return super().locate(file, folder, reader)
        paths = [path for path in reader.named(posixpath.basename(file)) if f"/{path}".endswith(f"/{file}")]
        roots = {path: path[: -len(file)].rstrip("/").split("/") for path in paths}
        if usual := [path for path in paths if roots[path][-1] in _LOAD_PATH]:
            return one_of(*map(InFile, nearest_to(folder, usual)))
        # Any other folder may be added as the program runs, but `lib/shop/json.rb` is meant to be `shop/json`.
        added = [InFile(path) for path in paths if _NAMED_FOR_LIBRARIES.isdisjoint(roots[path])]
        return one_of(*added, Elsewhere(specifier))

    def package(self, outside_name: str) -> str:
        return super().package(outside_name).partition("/")[0]
