"""Which installed files the compiler takes into a program without an import of their names, and what they declare.

These are its own `lib` files, the packages that `types` and `typeRoots` select, those that the project references or
imports for their effects, and all that any of them references in turn.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from callsite.facts.library_paths import TREE, in_tree, is_library_path
from callsite.facts.locating import Ambient, LibraryReader, Reader
from callsite.languages.catalogue import conventions_of
from callsite.languages.folders import join, upwards
from callsite.languages.typescript import installed, packages, tsconfig
from callsite.languages.typescript.ambient_scan import DeclarationScanner, Scan
from callsite.languages.typescript.manifests import strings, table
from callsite.languages.typescript.tsconfig import UNSET, Options

MAX_FILES = 1000
MAX_INNER_PROGRAMS = 64
_LANGUAGE_LIB, _BROWSER_LIBS = "esnext", ("dom", "dom.iterable")
_TYPES_SCOPE = "@types"


def program_folder(folder: str, project: Reader) -> str:
    """The folder whose settings hold for a file. A library's file belongs to the project that it is installed for."""
    if is_library_path(folder):
        inside = folder.partition("/node_modules")[0]
        folder = inside[len(TREE) + 1 :] if f"{inside}/".startswith(f"{TREE}/") else ""
    names = (*tsconfig.CONFIG_NAMES, "package.json")
    return next((above for above in upwards(folder) if any(project.is_file(join(above, each)) for each in names)), "")


def declarations(folder: str, imported: Sequence[str], project: Reader, libraries: LibraryReader) -> Ambient:
    """Returns the table of names for the program in a folder, whose files ask for the `imported` packages."""
    program = _Program(folder, project, libraries)
    configs = tsconfig.configs_for(folder, project) or [{}]
    libs = [name.lower() for options in configs for name in _listed(options, "lib", _BROWSER_LIBS)]
    # Code that runs can use what its target lacks, so the newest edition of the language is read whatever is listed.
    program.add([program.lib(name) for name in (_LANGUAGE_LIB, *libs)])
    program.add([path for options in configs for path in program.selected_types(options, folder)])
    program.add([program.types(name, program.home) for name in imported])
    program.add([program.lib(name) for name in _BROWSER_LIBS])
    for inner, options in _configs_further_down(folder, project):
        program.add(list(program.selected_types(options, inner)))
    program.add_global_names([program.types(name, program.home) for name in _listed_types(folder, project)])
    return program.ambient


def _listed(options: Options, key: str, default: Sequence[str]) -> Sequence[str]:
    return strings(options[key].value) if key in options else default


def _configs_further_down(folder: str, project: Reader) -> Iterator[tuple[str, Options]]:
    """The programs below a folder that select types. Those that are installed here see each other through its table."""
    folders = [path.rpartition("/")[0] for path in project.named("tsconfig.json")]
    for inner in [each for each in folders if each != folder and folder in upwards(each)][:MAX_INNER_PROGRAMS]:
        options = tsconfig.configs_for(inner, project)[0]
        if "types" in options or "typeRoots" in options:
            yield inner, options


def _listed_types(folder: str, project: Reader) -> Iterator[str]:
    """The packages of types that the project depends on. An import of one, in any file, makes its global name known."""
    for _, settings in packages.manifests_above(folder, project):
        for key in ("dependencies", "devDependencies"):
            yield from (name for name in table(settings, key) if name.startswith(f"{_TYPES_SCOPE}/"))


def _platform(path: str) -> str | None:
    """The browser's declarations and Node's have many names in common, and each is written to give way to the other."""
    if "/@types/node/" in path:
        return "node"
    return "browser" if installed.is_compilers(path) and path.rpartition("/")[2].startswith("lib.dom.") else None


class _Program:
    def __init__(self, folder: str, project: Reader, libraries: LibraryReader) -> None:
        self.ambient, self.home = Ambient({}, {}, {}), in_tree(folder)
        self._project, self._libraries = project, libraries
        self._libs = installed.compilers_folder(self._roots(self.home), libraries)
        self._seen: set[str] = set()
        self._platforms: dict[str, str] = {}
        """The platform that first declared each name."""

    def lib(self, name: str) -> str | None:
        return self._libs and join(self._libs, f"lib.{name.lower()}.d.ts")

    def types(self, name: str, folder: str) -> str | None:
        return installed.declarations_of(name, f"{folder}/", self._roots(folder), self._libraries)

    def selected_types(self, options: Options, project_folder: str) -> Iterator[str | None]:
        """Without `types`, or with `*` among them, every package in the `typeRoots` is taken."""
        home = in_tree(project_folder)
        written, folder = options.get("typeRoots", UNSET)
        stores = [in_tree(join(folder, each)) for each in strings(written)]
        if "typeRoots" not in options:
            stores = [join(root, _TYPES_SCOPE) for root in self._roots(home)]
        for name in _listed(options, "types", ["*"]):
            if name == "*":
                listed = [(store, each) for store in stores for each in self._libraries.names_in(store)]
                yield from (self.types(f"./{each}", store) for store, each in listed if not each.startswith("."))
            else:
                found = (self.types(f"./{name}", store) for store in stores)
                yield next(filter(None, found), None) or self.types(name, home)

    def add(self, paths: list[str | None]) -> None:
        """Takes in these files and all that they lead to."""
        for written in paths:
            path = written and self._libraries.real_path(written)
            if path and path not in self._seen and len(self._seen) < MAX_FILES:
                self._seen.add(path)
                found = self._scan(path)
                self._list(path, found)
                paths += self._referred(path, found)

    def add_global_names(self, paths: list[str | None]) -> None:
        for path in filter(None, paths):
            self._list_global_name(path, self._scan(path))

    def _scan(self, path: str) -> Scan:
        return self._libraries.scanned([path], DeclarationScanner())

    def _list(self, path: str, found: Scan) -> None:
        platform = _platform(path)
        for name in dict.fromkeys(found.globals):
            if platform is None or self._platforms.setdefault(name, platform) == platform:
                self.ambient.globals.setdefault(name, []).append(path)
        for name in dict.fromkeys(found.augmented):
            self.ambient.augmentations.setdefault(name, []).append(path)
        self._list_global_name(path, found)

    def _list_global_name(self, path: str, found: Scan) -> None:
        if found.global_name is not None:
            self.ambient.modules.setdefault(found.global_name, installed.module_name(path))

    def _referred(self, path: str, found: Scan) -> Iterator[str | None]:
        folder = path.rpartition("/")[0]
        for kind, target in found.references:
            yield self.lib(target) if kind == "lib" else self.types(f"./{target}" if kind == "path" else target, folder)
        yield from (self.types(specifier, folder) for specifier in found.imports)

    def _roots(self, folder: str) -> Sequence[str]:
        return conventions_of("typescript").library_roots(folder, self._project, self._libraries)
