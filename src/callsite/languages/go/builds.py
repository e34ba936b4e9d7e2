"""Which version of each module the files of a folder are built with, by the project's `go.mod` and `go.work` files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from callsite.facts.locating import Reader
from callsite.languages.folders import join, upwards
from callsite.languages.go.manifests import ModuleVersion, Requirements, read_manifest, read_requirements

_PATH_ELEMENT = re.compile(r"[\w~+-]([\w.~+-]*[\w~+-])?", re.ASCII)
_VERSION = re.compile(r"v(\d{1,18})\.(\d{1,18})\.(\d{1,18})(?:-([\w.-]+))?(?:\+incompatible)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Build:
    """A module of the project, or a workspace of them."""

    folder: str
    go: str
    """The oldest release of Go that builds it."""
    toolchain: str
    modules: dict[str, str | None]
    """The folder in the module cache of each module that it requires, or None if that is not taken from there."""


def build_at(folder: str, project: Reader) -> Build | None:
    """Returns the build that a folder of the project belongs to."""
    manifests = project.named("go.mod")
    module = next((above for above in upwards(folder) if join(above, "go.mod") in manifests), None)
    return None if module is None else project.remembered(_build_of_module, module)[0]


def all_builds(project: Reader) -> Iterator[Build]:
    """Yields the build of each of the project's modules, the outermost first."""
    for path in sorted(project.named("go.mod"), key=lambda path: path.count("/")):
        yield from project.remembered(_build_of_module, posixpath.dirname(path))


def _build_of_module(project: Reader, module: str) -> tuple[Build]:
    workspaces = project.named("go.work")
    workspace = next((above for above in upwards(module) if join(above, "go.work") in workspaces), None)
    if workspace is not None:
        text = project.text(join(workspace, "go.work")) or ""
        used = {join(workspace, folder, "go.mod") for folder in read_manifest(text).used}
        if join(module, "go.mod") in used:
            members = [project.text(path) or "" for path in project.named("go.mod") if path in used]
            return (_build(workspace, [read_requirements(each) for each in (text, *members)]),)
    return (_build(module, [read_requirements(project.text(join(module, "go.mod")) or "")]),)


def _build(folder: str, manifests: list[Requirements]) -> Build:
    """The highest version that any manifest requires is selected. The first one's replacements come first."""
    required = [module for manifest in manifests for module in manifest.required]
    selected = {module.path: module for module in sorted(required, key=lambda module: _precedence(module.version))}
    modules = {path: cache_folder(_replaced(module, manifests)) for path, module in selected.items()}
    return Build(folder, manifests[0].go, manifests[0].toolchain, modules)


def _replaced(module: ModuleVersion, manifests: Iterable[Requirements]) -> ModuleVersion:
    for manifest in manifests:
        for replaced in (module, ModuleVersion(module.path, "")):
            if replaced in manifest.replacements:
                return manifest.replacements[replaced]
    return module


def _precedence(version: str) -> tuple[object, ...]:
    """Returns a key that sorts versions as semantic versioning does."""
    found = _VERSION.fullmatch(version)
    if found is None:
        return ()
    labels = [(0, len(label), label) if label.isdigit() else (1, 0, label) for label in (found[4] or "").split(".")]
    return int(found[1]), int(found[2]), int(found[3]), found[4] is None, labels


def release_number(release: str) -> tuple[int, ...]:
    """Returns a key that sorts releases of Go, such as `1.21`, `1.21rc2` and `1.21.3`."""
    found = re.match(r"(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", release)
    return tuple(int(part) for part in found.groups() if part) if found else ()


def is_import_path(path: str) -> bool:
    """Whether it is well formed, so that it stays inside any folder that it is joined to."""
    return all(_PATH_ELEMENT.fullmatch(element) for element in path.split("/"))


def cache_folder(module: ModuleVersion) -> str | None:
    """The cache writes a capital as `!` and its small letter, for the file systems that ignore case."""
    if not is_import_path(module.path) or not _VERSION.fullmatch(module.version):
        return None
    return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{module.path}@{module.version}")


def in_modules(import_path: str, modules: dict[str, str | None]) -> list[str]:
    """Returns where in the cache a package may be: in each module whose path starts its own, the longest first."""
    found = []
    for module in upwards(import_path):
        if module in modules:
            if (folder := modules[module]) is None:
                break
            found.append(folder + import_path[len(module) :])
    return found
