"""Where an installed Go package is: in the standard library, in `vendor`, or in the module cache."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from callsite.facts.library_paths import PLACE, TREE, in_tree, is_library_path, mount_of
from callsite.facts.locating import LibraryReader, Reader
from callsite.languages.folders import upwards
from callsite.languages.go import installation
from callsite.languages.go.builds import (
    Build,
    all_builds,
    build_at,
    cache_folder,
    in_modules,
    is_import_path,
    release_number,
)
from callsite.languages.go.manifests import read_requirements

OWN_PACKAGE = "."
"""The specifier by which a library's file sees the other files of its package."""

_GOROOT, _CACHE = PLACE + installation.GOROOT, PLACE + installation.MODULE_CACHE
_STANDARD = re.compile(rf"(?:{re.escape(_GOROOT)}|{re.escape(_CACHE)}/golang\.org/toolchain@[^/]+)/src(?=/|$)")
_FIRST_TO_USE_VENDOR = (1, 14)


def library_roots(folder: str, project: Reader, libraries: LibraryReader) -> list[str]:
    """Returns the standard library's folder, and then `vendor` or the module cache, as far as they exist."""
    if standard := _STANDARD.match(folder):
        return [standard[0]]
    build = _build_of(folder, project)
    roots = [f"{_goroot(build, libraries)}/src"]
    if build is not None:
        vendor = f"{in_tree(build.folder)}/vendor"
        is_vendored = release_number(build.go) >= _FIRST_TO_USE_VENDOR and libraries.is_file(f"{vendor}/modules.txt")
        roots.append(vendor if is_vendored else _CACHE)
    return [root for root in roots if libraries.is_folder(root)]


def _build_of(folder: str, project: Reader) -> Build | None:
    """A library is built with the versions that the project selects, and not with those that it asks for itself."""
    if not is_library_path(folder):
        return build_at(folder, project)
    builds = list(all_builds(project))
    if mount_of(folder) == TREE:
        return next((each for each in builds if folder.startswith(f"{in_tree(each.folder)}/vendor/")), None)
    module = _cached_module(folder)
    return next((each for each in builds if module in each.modules.values()), builds[0] if builds else None)


def _cached_module(path: str) -> str:
    """Returns the folder in the cache, such as `example.com/lib@v1.0.0`, of the module that holds a library path."""
    module, _, rest = path.removeprefix(f"{_CACHE}/").partition("@")
    return f"{module}@{rest.partition('/')[0]}"


def _goroot(build: Build | None, libraries: LibraryReader) -> str:
    """Go switches to the release that a build asks for if that is newer, and keeps it in the module cache."""
    wanted = max(build.go, build.toolchain, key=release_number) if build else ""
    if not wanted or release_number(wanted) <= _release_of(_GOROOT, libraries):
        return _GOROOT
    prefix = f"toolchain@v0.0.1-go{wanted}.0." if re.fullmatch(r"\d+\.\d+", wanted) else f"toolchain@v0.0.1-go{wanted}."
    downloaded = [name for name in libraries.names_in(f"{_CACHE}/golang.org") if name.startswith(prefix)]
    return f"{_CACHE}/golang.org/{downloaded[0]}" if downloaded else _GOROOT


def _release_of(goroot: str, libraries: LibraryReader) -> tuple[int, ...]:
    return release_number((libraries.text(f"{goroot}/VERSION") or "").removeprefix("go"))


def is_outdated(path: str, folder: str, project: Reader, libraries: LibraryReader) -> bool:
    """Whether a file is of a standard library that is older than the one which a folder's code is written for."""
    standard, build = _STANDARD.match(path), build_at(folder, project)
    if standard is None or build is None:
        return False
    return _release_of(standard[0].removesuffix("/src"), libraries)[:2] < release_number(build.go)[:2]


def specifiers(import_path: str, folder: str, project: Reader) -> list[str]:
    """Returns an import's path, and then its possible paths in the module cache, which name their versions."""
    if import_path == OWN_PACKAGE and is_library_path(folder):
        return [import_path]
    if not is_import_path(import_path):
        return []
    build = None if _STANDARD.match(folder) else _build_of(folder, project)
    modules = build.modules if build else {}
    if mount_of(folder) == _CACHE and any(module in modules for module in upwards(import_path)):
        return in_modules(import_path, modules)
    return [import_path, *in_modules(import_path, modules)]


def package_folders(specifier: str, importer: str, roots: Sequence[str], libraries: LibraryReader) -> Iterator[str]:
    """Yields the folders in which the package with one of `specifiers` may be."""
    if specifier == OWN_PACKAGE:
        yield importer.rpartition("/")[0]
        return
    for root in roots:
        if "@" in specifier:
            if root == _CACHE:
                yield f"{root}/{specifier}"
        elif root == _CACHE:
            yield from _required_by_library(specifier, importer, libraries)
        elif mount_of(root) == TREE:
            if specifier in libraries.remembered(_vendored_packages, root)[0]:
                yield f"{root}/{specifier}"
        elif "." not in specifier.partition("/")[0]:
            yield f"{root}/{specifier}"
        elif _STANDARD.match(importer):
            yield f"{root}/vendor/{specifier}"


def _vendored_packages(libraries: Reader, vendor: str) -> tuple[frozenset[str]]:
    lines = (libraries.text(f"{vendor}/modules.txt") or "").splitlines()
    return (frozenset(line.strip() for line in lines if not line.startswith("#")),)


def _required_by_library(import_path: str, importer: str, libraries: LibraryReader) -> list[str]:
    """Before Go 1.17, a `go.mod` leaves out the modules that only its libraries import, so theirs give the version."""
    if mount_of(importer) != _CACHE:
        return []
    own = _cached_module(importer)
    required = read_requirements(libraries.text(f"{_CACHE}/{own}/go.mod") or "").required
    modules = {module.path: cache_folder(module) for module in required} | {import_path_of(f"{_CACHE}/{own}"): own}
    return [f"{_CACHE}/{path}" for path in in_modules(import_path, modules)]


def import_path_of(folder: str) -> str:
    """Returns the path by which the package in a library's folder is imported."""
    if standard := _STANDARD.match(folder):
        return folder[standard.end() + 1 :]
    if mount_of(folder) == TREE:
        return folder.rpartition("/vendor/")[2]
    escaped = re.sub("@[^/]*", "", folder.removeprefix(f"{_CACHE}/"))
    return re.sub("!([a-z])", lambda letter: letter[1].upper(), escaped)
