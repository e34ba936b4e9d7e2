"""Which Python environment a file runs in, and where an import points among its packages.

Only the layout of folders is read. `.pth` files and `pyvenv.cfg` can name any path, and are never followed.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from callsite.facts.library_paths import SETTING, VARIABLE, in_tree, is_bundled, is_library_path, mount_of
from callsite.facts.locating import InFile, InFolder, LibraryReader, Reader
from callsite.languages.conventions import Conventions
from callsite.languages.folders import upwards
from callsite.languages.python import typeshed

_STUBS = "-stubs"
_INTERPRETER_FOLDER = re.compile(r"(?:python|pypy)(\d+)(?:\.(\d+))?t?")
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")


def site_packages(conventions: Conventions, folder: str, project: Reader, libraries: LibraryReader) -> Sequence[str]:
    """Returns the package folders of the one environment that the files of a folder run in."""
    if is_library_path(folder):
        return [] if is_bundled(folder) else [_root_of(folder)]
    chosen = SETTING + conventions.family
    if libraries.is_folder(chosen):
        return _package_folders(chosen, libraries) or [chosen]
    for environment in _environments(conventions, folder, project):
        if found := _package_folders(environment, libraries):
            return found
    return ()


def _environments(conventions: Conventions, folder: str, project: Reader) -> Iterator[str]:
    for above in upwards(folder):
        if not above or any(project.is_file(f"{above}/{name}") for name in _PROJECT_MARKS):
            yield from (f"{in_tree(above)}/{name}" for name in conventions.library_folders)
    yield from (VARIABLE + name for name in conventions.library_variables)


def _package_folders(environment: str, libraries: LibraryReader) -> list[str]:
    """An environment that was upgraded in place keeps the folders of older interpreters, so the newest one counts."""
    if not libraries.is_folder(environment):
        return []
    matches = filter(None, map(_INTERPRETER_FOLDER.fullmatch, libraries.names_in(f"{environment}/lib")))
    newest_first = sorted(matches, key=lambda match: (int(match[1]), int(match[2] or 0)), reverse=True)
    homes = [(f"lib/{match[0]}", f"lib64/{match[0]}") for match in newest_first]
    for alike in (*homes, ("Lib",)):
        paths = (f"{environment}/{home}/{name}" for home in alike for name in _PACKAGE_FOLDERS)
        if found := [real for path in paths if libraries.is_folder(path) and (real := libraries.real_path(path))]:
            return list(dict.fromkeys(found))
    return []


def _version_of(roots: Sequence[str]) -> typeshed.Version | None:
    """Returns the version of Python that an environment's folders are named for."""
    for root in roots:
        if (match := _INTERPRETER_FOLDER.fullmatch(root.split("/")[-2])) and match[2]:
            return int(match[1]), int(match[2])
    return None


def _root_of(path: str) -> str:
    """Returns the package folder that holds a library path."""
    parts = path.split("/")
    ends = [at for at, part in enumerate(parts) if part in _PACKAGE_FOLDERS]
    return "/".join(parts[: ends[-1] + 1]) if ends else mount_of(path)


def module_name(path: str) -> str:
    """Returns the dotted name of a library's file or folder."""
    inside = path[len(_root_of(path)) + 1 :].removesuffix(".pyi").removesuffix(".py").removesuffix("/__init__")
    top, *rest = inside.split("/")
    return ".".join((top.removesuffix(_STUBS), *rest))


def find_module(dotted: str, importer: str, roots: Sequence[str], reader: Reader) -> InFile | InFolder | None:
    """Finds an import as the typing specification orders it: typeshed, a `-stubs` package, a `.pyi` file, source."""
    name = dotted.lstrip(".")
    parts = name.split(".") if name else []
    if name != dotted:
        if not is_library_path(importer):
            return None
        package = module_name(posixpath.dirname(importer)).split(".")
        kept = len(package) - (len(dotted) - len(name) - 1)
        if kept < 1:
            return None
        parts = [*package[:kept], *parts]
    if not parts or not all(parts):
        return None
    version = _version_of(roots)
    if typeshed.module_path(parts[0], version):
        path = typeshed.module_path(".".join(parts), version)
        return InFile(path) if path else None
    portions = []
    for top in (parts[0] + _STUBS, parts[0]):
        for root in roots:
            found = _module_at(root, [top, *parts[1:]], reader)
            if isinstance(found, InFile):
                return found
            if found:
                portions.append(found.path)
    return InFolder(portions[0], tuple(portions[1:])) if portions else None


def find_submodule(parent: InFile | InFolder, name: str, reader: Reader) -> InFile | InFolder | None:
    if isinstance(parent, InFile) and not posixpath.basename(parent.path).startswith("__init__."):
        return None
    paths = (parent.path, *(parent.other_portions if isinstance(parent, InFolder) else ()))
    roots = list(dict.fromkeys(map(_root_of, paths)))
    return find_module(f"{module_name(parent.path)}.{name}", parent.path, roots, reader)


def _module_at(root: str, parts: Sequence[str], reader: Reader) -> InFile | InFolder | None:
    path = "/".join((root, *parts))
    is_folder = reader.is_folder(path)
    for stem in (f"{path}/__init__", path) if is_folder else (path,):
        for file in (f"{stem}.pyi", f"{stem}.py"):
            if reader.is_file(file):
                return InFile(file)
    return InFolder(path) if is_folder else None
