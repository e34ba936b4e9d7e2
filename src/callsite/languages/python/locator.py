"""Where a Python import points, worked out from the layout of packages and from `pyproject.toml`."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Iterator

from callsite.facts.locating import Elsewhere, InFile, InFolder, Location, Reader
from callsite.languages.projects import Importer
from callsite.languages.python.manifests import source_roots


class PythonLocator:
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        dotted = specifier.lstrip(".")
        parts = dotted.split(".") if dotted else []
        found: Location | None
        if dots := len(specifier) - len(dotted):
            for _ in range(dots - 1):
                folder = posixpath.dirname(folder)
            found = _package(folder, reader) or InFolder(folder)
        else:
            found = _top_level(parts.pop(0), folder, reader) if parts else None
        for part in parts:
            if not isinstance(found, InFile | InFolder):
                break
            inner = self.submodule(found, part, reader)
            if inner is None and isinstance(found, InFolder) and not dots:
                return Elsewhere(dotted)  # a namespace package goes on in other distributions
            found = inner
        return Elsewhere(dotted) if isinstance(found, Elsewhere) else found

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        if isinstance(parent, InFolder):
            folder = parent.path
        elif posixpath.basename(parent.path).startswith("__init__."):
            folder = posixpath.dirname(parent.path)
        else:
            return None
        path = posixpath.join(folder, name)
        return _module(path, reader) or (InFolder(path) if reader.is_folder(path) else None)

    def package(self, outside_name: str) -> str:
        return outside_name.partition(".")[0]


def _package(folder: str, reader: Reader) -> InFile | None:
    return _source(f"{folder}/__init__" if folder else "__init__", reader)


def _module(path: str, reader: Reader) -> InFile | None:
    return _package(path, reader) or _source(path, reader)


def _source(stem: str, reader: Reader) -> InFile | None:
    for path in (f"{stem}.py", f"{stem}.pyi"):
        if reader.is_file(path):
            return InFile(path)
    return None


def _top_level(name: str, folder: str, reader: Reader) -> Location | None:
    if name in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library for certain.
        own = None if _package(folder, reader) else _module(posixpath.join(folder, name), reader)
        return own or Elsewhere(name)
    roots = list(dict.fromkeys(_own_roots(folder, reader)))
    for root in roots:
        if found := _module(posixpath.join(root, name), reader):
            return found
    others = {_module(posixpath.join(root, name), reader) for root in _distribution_roots(reader)} - {None}
    if others:
        return others.pop() if len(others) == 1 else None
    for root in roots:
        path = posixpath.join(root, name)
        if reader.is_folder(path):
            return InFolder(path)
    # A loose file of that name may be put on the path at run time, so its import is not proved to leave.
    is_loose = (_package(posixpath.dirname(path), reader) is None for path in reader.named(f"{name}.py"))
    return None if any(is_loose) else Elsewhere(name)


def _own_roots(folder: str, reader: Reader) -> Iterator[str]:
    """The folders that may be on the path of a file in `folder`, nearest first."""
    while True:
        if not folder or _package(folder, reader) is None:
            yield folder
            yield from _declared_roots(folder, reader)
        if not folder:
            return
        folder = posixpath.dirname(folder)


def _distribution_roots(reader: Reader) -> Iterator[str]:
    for manifest in (*reader.named("pyproject.toml"), *reader.named("setup.py")):
        folder = posixpath.dirname(manifest)
        if _package(folder, reader) is None:
            yield folder
            yield from _declared_roots(folder, reader)


def _declared_roots(folder: str, reader: Reader) -> Iterator[str]:
    settings = reader.text(posixpath.join(folder, "pyproject.toml"))
    for relative in (*source_roots(settings or ""), "src", "lib"):
        root = posixpath.normpath(posixpath.join(folder, relative))
        if reader.is_folder(root) and (relative != "lib" or _package(root, reader) is None):
            yield root


def is_in_own_package(specifier: str, importer: Importer) -> bool:
    """Whether the nearest module above this one that exists is a package of the project, with no hidden members."""
    while specifier := specifier.rpartition(".")[0]:
        parent = importer.locate(specifier)
        if parent is not None:
            return isinstance(parent, InFile) and "__init__" in parent.path and not importer.is_dynamic(parent.path)
    return False
