"""Where a Python import points, worked out from the layout of packages, the manifests and additions to `sys.path`."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from callsite.facts.files import shared_key
from callsite.facts.library_paths import is_library_path
from callsite.facts.locating import (
    Ambiguous,
    Elsewhere,
    InFile,
    InFolder,
    LibraryReader,
    Location,
    Locator,
    Reader,
    one_of,
)
from callsite.languages.folders import upwards
from callsite.languages.projects import Importer
from callsite.languages.python import installed, typeshed
from callsite.languages.python.layouts import Layout, distribution_layouts, layout_of, normalised
from callsite.languages.python.specifiers import APPENDED, PREPENDED, UNKNOWN_FOLDER, WRAPPERS, Specifier, folder_key


class PythonLocator(Locator):
    bundles_standard_modules = True

    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        wanted = Specifier.from_text(specifier)
        dotted = wanted.dotted.lstrip(".")
        if dotted == wanted.dotted:
            return _AbsoluteImport(wanted, folder, reader).locate() if dotted else None
        for _ in range(len(wanted.dotted) - len(dotted) - 1):
            folder = posixpath.dirname(folder)
        return _descend(_package(folder, reader) or InFolder(folder), dotted.split(".") if dotted else [], reader)

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        if is_library_path(parent.path):
            return installed.find_submodule(parent, name, reader)
        return _descend(parent, [name], reader)

    def in_libraries(
        self, specifier: str, importer_path: str, roots: Sequence[str], reader: LibraryReader
    ) -> InFile | InFolder | None:
        return installed.find_module(Specifier.from_text(specifier).dotted, importer_path, roots, reader)

    def bundled_module(self, name: str) -> str | None:
        return typeshed.module_path(name, None)

    def bundled_name(self, module: str, name: str) -> str:
        return typeshed.public_name(module, name)

    def library_name(self, path: str) -> str:
        return installed.module_name(path)

    def package(self, outside_name: str) -> str:
        return outside_name.partition(".")[0]


class _AbsoluteImport:
    """The search for one dotted name, from one folder."""

    def __init__(self, wanted: Specifier, folder: str, reader: Reader) -> None:
        self._wanted, self._folder, self._reader = wanted, folder, reader
        self._parts = wanted.dotted.split(".")
        self._name = self._parts[0]

    def locate(self) -> Location | None:
        if self._name == "__main__":
            # It is whichever script was started, and a file of that name is only one of them.
            found = self._first_in(self._own_roots)
            return Ambiguous((found,)) if found else None
        if self._name in sys.builtin_module_names and self._name in sys.stdlib_module_names:
            return Elsewhere(self._wanted.dotted)
        if self._name in sys.stdlib_module_names:
            return self._standard()
        if found := self._first_in(self._wanted.prepended):
            return found if UNKNOWN_FOLDER not in self._wanted.prepended else one_of(found, *self._rivals())
        if found := self._first_in(self._own_roots) or self._renamed(self._own_layouts):
            return one_of(found, *self._rivals())
        if found := self._first_in(self._wanted.appended):
            return one_of(found, *self._rivals())
        members = [self._first_in([root]) for root in self._distribution_roots]
        members += [self._renamed([layout]) for layout in self._distribution_layouts.values()]
        if any(members):
            return one_of(*filter(None, members), *self._rivals())
        return self._added_by_others() or self._namespace_package() or self._unlocated()

    def _standard(self) -> Location:
        """A script's own folder comes before the standard library for certain, and the project's root often does."""
        reader, library = self._reader, Elsewhere(self._wanted.dotted)
        own = [] if _package(self._folder, reader) else [self._folder]
        if found := self._first_in([*self._wanted.prepended, *own]):
            return found
        at_root = self._first_in([""])
        return Ambiguous((at_root, library)) if at_root and _package("", reader) is None else library

    def _first_in(self, roots: Iterable[str]) -> InFile | InFolder | None:
        """The module under the first root that has it. A package may go on under several, so each is tried."""
        for root in roots:
            top = _module(posixpath.join(root, self._name), self._reader)
            if top is None and self._parts[1:] and self._reader.is_folder(path := posixpath.join(root, self._name)):
                found = _descend(InFolder(path), self._parts[1:], self._reader)
                if isinstance(found, InFile):
                    return found
            elif top is not None and (found := _descend(top, self._parts[1:], self._reader)):
                return found
        return None

    def _renamed(self, layouts: Iterable[Layout]) -> InFile | InFolder | None:
        """The module in a package to which a manifest gives a folder of any name."""
        packages = [package for layout in layouts for package in layout.packages]
        for name, path in sorted(packages, key=lambda package: -len(package[0])):
            if f"{self._wanted.dotted}.".startswith(f"{name}."):
                top = _module(path, self._reader) or (InFolder(path) if self._reader.is_folder(path) else None)
                if top and (found := _descend(top, self._parts[name.count(".") + 1 :], self._reader)):
                    return found
        return None

    def _namespace_package(self) -> InFolder | None:
        """A package with no file of its own is made of the folders of its name under all the roots."""
        roots = [root for root in dict.fromkeys(self._searched_roots()) if root in self._namesake_roots]
        portions = [path for root in roots if self._reader.is_folder(path := posixpath.join(root, *self._parts))]
        return InFolder(portions[0], tuple(portions[1:])) if portions else None

    def _rivals(self) -> list[InFile | InFolder]:
        """The modules of this name in folders that may have been put in front by the time of the import."""
        roots = self._reader.remembered(_prepended_roots, self._name)
        if UNKNOWN_FOLDER in self._wanted.prepended:
            holders = _module_roots(self._reader, self._name)
            roots = tuple(root for root in holders if root in roots or _package(root, self._reader) is None)
        return [found for root in roots if (found := self._first_in([root]))]

    def _added_by_others(self) -> Location | None:
        """What another file adds holds only if that has run, which is certain for a `conftest.py` above this one."""
        above = {posixpath.join(folder, "conftest.py") for folder in upwards(self._folder)}
        modules, is_certain = [], False
        for root in self._namesake_roots:
            adders = [*self._adders(PREPENDED, root), *self._adders(APPENDED, root)]
            if adders and (found := self._first_in([root])):
                modules.append(found)
                is_certain |= not above.isdisjoint(adders)
        if not modules:
            return None
        return one_of(*modules) if is_certain else Ambiguous(tuple(modules))

    def _adders(self, namespace: str, root: str) -> Iterable[str]:
        return self._reader.publishers(folder_key(namespace, root))

    def _unlocated(self) -> Elsewhere | None:
        """An import is outside only if nothing of the project could answer to it, on any likely path."""
        reader, library = self._reader, Elsewhere(self._wanted.dotted)
        if any(_module(posixpath.join(root, self._name), reader) for root in self._searched_roots()):
            return None  # the package is the project's, and lacks the submodule
        if any(normalised(self._name) in layout.requirements for layout in self._own_layouts):
            return library
        layouts = (*self._own_layouts, *self._distribution_layouts.values())
        if any(name.partition(".")[0] == self._name for layout in layouts for name, _ in layout.packages):
            return None
        if self._parts[1:] and (root := _package("", reader)) and _descend(root, self._parts[1:], reader):
            return None  # the root is a package, and we do not know its name
        wrappers = reader.publishers(shared_key(WRAPPERS, self._name))
        for folder in filter(self._may_be_on_path, self._namesake_roots):
            path = posixpath.join(folder, self._name)
            top = _module(path, reader) or InFolder(path)
            if top.path not in wrappers and _descend(top, self._parts[1:], reader):
                return None
        return library

    def _searched_roots(self) -> tuple[str, ...]:
        return (*self._wanted.prepended, *self._own_roots, *self._wanted.appended, *self._distribution_roots)

    def _may_be_on_path(self, folder: str) -> bool:
        """A package's folder is on the path only when a script in it is run, as one at its top often is."""
        if folder == self._folder or _package(folder, self._reader) is None:
            return True
        return folder in upwards(self._folder) and _package(posixpath.dirname(folder), self._reader) is None

    @cached_property
    def _namesake_roots(self) -> list[str]:
        """The folders that hold a module, a package or a possible portion of a namespace package of the first name."""
        roots = set(_module_roots(self._reader, self._name))
        holders = {posixpath.dirname(path) for path in self._reader.named(f"{self._name}/") if _is_source(path)}
        for holder in holders:
            folders = holder.split("/")
            roots.update("/".join(folders[:at]) for at, name in enumerate(folders) if name == self._name)
        return sorted(roots)

    @cached_property
    def _own_layouts(self) -> list[Layout]:
        return [layout for _, layout in self._reader.remembered(_homes, self._folder)]

    @cached_property
    def _own_roots(self) -> tuple[str, ...]:
        return self._reader.remembered(_roots_above, self._folder)

    @cached_property
    def _distribution_layouts(self) -> dict[str, Layout]:
        return distribution_layouts(self._reader)

    @cached_property
    def _distribution_roots(self) -> list[str]:
        """The roots of all the project's distributions, as far as they hold something of the first name."""
        if not self._namesake_roots and not self._reader.named(f"{self._name}.pyi"):
            return []
        homes = self._distribution_layouts.items()
        return list(_roots({home: each for home, each in homes if not _package(home, self._reader)}, self._reader))


def _module_roots(reader: Reader, name: str) -> list[str]:
    """The folders that hold a module or a regular package of this name."""
    files = (f"{name}.py", f"{name}/__init__.py")
    return [path.removesuffix(file).rstrip("/") for file in files for path in reader.named(file)]


def _prepended_roots(reader: Reader, name: str) -> tuple[str, ...]:
    """Those of them that some file puts at the front of the path."""
    return tuple(root for root in _module_roots(reader, name) if reader.publishers(folder_key(PREPENDED, root)))


def _homes(reader: Reader, folder: str) -> tuple[tuple[str, Layout], ...]:
    """The folders above an importer that are no packages, nearest first, and what their manifests say."""
    homes = (above for above in upwards(folder) if not above or _package(above, reader) is None)
    return tuple((home, layout_of(home, reader)) for home in homes)


def _roots_above(reader: Reader, folder: str) -> tuple[str, ...]:
    return tuple(_roots(dict(reader.remembered(_homes, folder)), reader))


def _roots(homes: dict[str, Layout], reader: Reader) -> Iterator[str]:
    for home, layout in homes.items():
        yield home
        yield from layout.roots
        for name in ("src", "lib"):
            root = posixpath.join(home, name)
            if reader.is_folder(root) and (name != "lib" or _package(root, reader) is None):
                yield root


def _descend(module: InFile | InFolder, names: list[str], reader: Reader) -> InFile | InFolder | None:
    for name in names:
        if isinstance(module, InFolder):
            folders = [module.path, *module.other_portions]
        elif posixpath.basename(module.path).startswith("__init__."):
            folders = [posixpath.dirname(module.path)]
        else:
            return None
        paths = [posixpath.join(folder, name) for folder in folders]
        if file := next(filter(None, (_module(path, reader) for path in paths)), None):
            module = file
        elif portions := list(filter(reader.is_folder, paths)):
            module = InFolder(portions[0], tuple(portions[1:]))
        else:
            return None
    return module


def _is_source(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def _package(folder: str, reader: Reader) -> InFile | None:
    return _source(f"{folder}/__init__" if folder else "__init__", reader)


def _module(path: str, reader: Reader) -> InFile | None:
    return _package(path, reader) or _source(path, reader)


def _source(stem: str, reader: Reader) -> InFile | None:
    for path in (f"{stem}.py", f"{stem}.pyi"):
        if reader.is_file(path):
            return InFile(path)
    return None


def is_in_own_package(specifier: str, importer: Importer) -> bool:
    """Whether the nearest module above this one that exists is a package of the project, with no hidden members."""
    while specifier := specifier.rpartition(".")[0]:
        parent = importer.locate(specifier)
        if parent is not None:
            return isinstance(parent, InFile) and "__init__" in parent.path and not importer.is_dynamic(parent.path)
    return False
