"""Where a Go import path points: into a module of the repository, or to a library."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from callsite.facts.library_paths import is_in_workspace
from callsite.facts.locating import Elsewhere, InFolder, InNamespace, LibraryReader, Location, Locator, Reader
from callsite.languages.folders import join, upwards
from callsite.languages.go import installed, library_packages
from callsite.languages.go.manifests import read_manifest
from callsite.languages.projects import Importer

NAME_OF = "name of "
"""The prefix of a specifier that locates a namespace with only the package's name, which its path need not spell."""

STANDARD_ROOTS = frozenset({
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database", "debug", "embed",
    "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image", "index", "io", "iter", "log", "maps",
    "math", "mime", "net", "os", "path", "plugin", "reflect", "regexp", "runtime", "slices", "sort", "strconv",
    "strings", "structs", "sync", "syscall", "testing", "text", "time", "unicode", "unique", "unsafe", "weak",
})  # fmt: skip


def package_namespace(folder: str) -> str:
    return f"go:{folder}"


def name_namespace(folder: str) -> str:
    return f"go-name:{folder}"


class GoLocator(Locator):
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        path = specifier.removeprefix(NAME_OF)
        found = _folder_of(path, folder, reader)
        if path != specifier:
            return InNamespace(name_namespace("/" if found is None else found))
        if found is not None:
            return InNamespace(package_namespace(found))
        first, _, rest = path.partition("/")
        if "." in first:
            # With no go.mod, nothing says what the repository calls itself, so a path with a host may be its own.
            return Elsewhere(path) if reader.named("go.mod") and path[0] != "." else None
        may_be_own = first not in STANDARD_ROOTS and (reader.is_folder(path) or (rest and reader.is_folder(rest)))
        return None if may_be_own else Elsewhere(path)

    def library_specifiers(self, specifier: str, folder: str, reader: Reader) -> Sequence[str]:
        return installed.specifiers(specifier, folder, reader)

    def in_libraries(
        self, specifier: str, importer_path: str, roots: Sequence[str], reader: LibraryReader
    ) -> InFolder | None:
        for written in installed.package_folders(specifier, importer_path, roots, reader):
            if (folder := reader.real_path(written)) and library_packages.has_source(folder, reader):
                return InFolder(folder)
        return None

    def declaring_files(self, folder: str, key: str, reader: LibraryReader) -> Sequence[str]:
        return library_packages.declaring_files(folder, key, reader)

    def may_lack_members(self, path: str, folder: str, project: Reader, libraries: LibraryReader) -> bool:
        if is_in_workspace(path):
            return False
        is_whole = library_packages.is_read_whole(posixpath.dirname(path), libraries)
        return not is_whole or installed.is_outdated(path, folder, project, libraries)

    def library_name(self, path: str) -> str:
        return installed.import_path_of(posixpath.dirname(path))

    def package(self, outside_name: str) -> str:
        return re.split(r"(?<!/)\.(?!v\d)(?=[^/]*$)", outside_name)[0]


def is_in_own_module(specifier: str, importer: Importer) -> bool:
    """Whether the longest module path that starts the specifier, of all that a go.mod mentions, is the project's."""
    reader = importer.reader
    mentioned = [name for path in reader.named("go.mod") for name in read_manifest(reader.text(path) or "").words]
    modules = [name for name in mentioned if f"{specifier}/".startswith(f"{name}/")]
    return bool(modules) and isinstance(importer.locate(max(modules, key=len)), InNamespace)


def _folder_of(path: str, importer: str, reader: Reader) -> str | None:
    return next((found for found in _candidates(path, importer, reader) if not found or reader.is_folder(found)), None)


def _candidates(path: str, importer: str, reader: Reader) -> Iterator[str]:
    if path.startswith("."):
        yield join(importer, path)
        return
    modules = [(name, root) for name, root in _modules(importer, reader) if f"{path}/".startswith(f"{name}/")]
    for name, root in sorted(modules, key=lambda module: -len(module[0])):
        yield join(root, path[len(name) + 1 :])
    if "." in path.partition("/")[0]:
        for above in upwards(importer):
            yield join(above, f"vendor/{path}")
            yield join(above, path)  # the layout of a GOPATH


def _modules(importer: str, reader: Reader) -> Iterator[tuple[str, str]]:
    """The repository's modules and their folders. Of two with one name, the one that the importer means is first."""
    manifests = {path: read_manifest(reader.text(path) or "") for path in reader.named("go.mod")}
    for above in upwards(importer):
        if (own := manifests.get(join(above, "go.mod"))) and own.module:
            yield own.module, above
    for file_name in ("go.work", "go.mod"):
        near = (above for above in upwards(importer) if join(above, file_name) in reader.named(file_name))
        if (root := next(near, None)) is not None:
            manifest = read_manifest(reader.text(join(root, file_name)) or "")
            yield from ((name, join(root, target)) for name, target in manifest.replaced)
            for used in manifest.used:
                if (member := manifests.get(join(root, f"{used}/go.mod"))) and member.module:
                    yield member.module, join(root, used)
    for path, manifest in manifests.items():
        # A fixture's go.mod often borrows the name of a real library.
        if manifest.module and "." in manifest.module and "testdata/" not in path:
            yield manifest.module, posixpath.dirname(path)
