"""Finds the declarations of an installed package, as TypeScript's module resolution does."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Iterator, Sequence

from callsite.facts.library_paths import is_library_path
from callsite.facts.locating import LibraryReader, Reader
from callsite.languages.folders import join, upwards
from callsite.languages.typescript import packages
from callsite.languages.typescript.manifests import strings, table
from callsite.languages.typescript.specifiers import REQUIRED
from callsite.languages.typescript.tsconfig import best_match, split_package

COMPILER_VERSION = (5, 9)
"""Chooses among the declarations that a package offers for several versions of TypeScript."""

_COMPILERS_FILE = re.compile(r"/node_modules/(?:typescript|@typescript/[^/]+)/lib/lib\.[^/]+$")
_SUFFIX = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_COMPARISON = re.compile(r"([<>]=?|=?)\s*v?(\d+)(?:\.(\d+))?[\w.*-]*")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def declarations_of(specifier: str, importer: str, roots: Sequence[str], reader: LibraryReader) -> str | None:
    """The library path of the file that declares a module, if one is installed."""
    loader = "require" if specifier.endswith(REQUIRED) else "import"
    return _Search(importer.rpartition("/")[0], roots, reader, loader).find(specifier.partition("?")[0])


def compilers_folder(roots: Sequence[str], reader: LibraryReader) -> str | None:
    """The library path of the folder with the compiler's own declarations of the language and of the browser."""
    return _first(_compilers_folder(root, reader) for root in roots)


def is_compilers(path: str) -> bool:
    return _COMPILERS_FILE.search(path) is not None


def _compilers_folder(root: str, reader: LibraryReader) -> str | None:
    """From version 7 on they come with the compiler's program, in a package for each platform."""
    if (compiler := reader.real_path(join(root, "typescript"))) is None:
        return None
    scope = join(compiler, "../@typescript")
    homes = [compiler, *(join(scope, name) for name in reader.names_in(scope) if name.startswith("typescript-"))]
    return next((f"{home}/lib" for home in homes if reader.is_file(f"{home}/lib/lib.dom.d.ts")), None)


def module_name(path: str) -> str:
    """The name by which a project imports the package that a library's file declares. Globals need none."""
    if is_compilers(path):
        return ""
    package, rest = split_package(path.rpartition("/node_modules/")[2])
    if package == "@types/node":
        return _SUFFIX.sub("", rest)
    if not package.startswith("@types/"):
        return package
    scope, separator, name = package.removeprefix("@types/").partition("__")
    return f"@{scope}/{name}" if separator else scope


class _Search:
    """The search for one import of a file in `folder`."""

    def __init__(self, folder: str, roots: Sequence[str], reader: Reader, loader: str) -> None:
        self._roots, self._reader, self._loader = roots, reader, loader
        self._folder = folder

    def find(self, specifier: str) -> str | None:
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            return self._as_module(join(self._folder, specifier)) if is_library_path(self._folder) else None
        if specifier.startswith("#"):
            return self._private(specifier) if is_library_path(self._folder) else None
        if built_in := packages.built_in(specifier):
            return _first(self._in_package(join(each, "@types/node"), built_in) for each in self._roots)
        name, rest = split_package(specifier)
        names = (name, "@types/" + name.removeprefix("@").replace("/", "__"))
        return _first(self._in_package(join(store, each), rest) for store in self._roots for each in names)

    def _private(self, specifier: str) -> str | None:
        for home in upwards(self._folder):
            if settings := packages.manifest(home, self._reader):
                targets = [each for each in self._mapped(settings.get("imports"), specifier) if each[:1] != "#"]
                return _first(
                    self._as_file(join(home, each)) if each.startswith(".") else self.find(each) for each in targets
                )
        return None

    def _in_package(self, home: str, rest: str) -> str | None:
        """What `exports` does not give is looked for by the older rules, under which a project may be compiled."""
        if not self._reader.is_folder(home):
            return None
        settings = packages.manifest(home, self._reader)
        targets = self._mapped(settings.get("exports"), f"./{rest}" if rest else ".")
        if found := _first(self._as_file(join(home, each)) for each in targets):
            return found
        if not rest:
            return self._as_folder(home)
        return _first(self._as_module(join(home, each)) for each in _for_compiler(settings, rest))

    def _mapped(self, mapping: object, key: str) -> Iterator[str]:
        """Yields what `exports` or `imports` gives for a key, in the order in which the compiler tries it."""
        if not isinstance(mapping, dict) or not any(each.startswith((".", "#")) for each in mapping):
            mapping = {".": mapping}
        if (match := best_match(mapping, key)) is not None:
            yield from (each.replace("*", match.star) for each in self._targets(match.value))

    def _targets(self, value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            for each in value:
                yield from self._targets(each)
        elif isinstance(value, dict):
            for condition, inner in value.items():
                name, _, versions = condition.partition("@")
                if condition in ("default", "node", self._loader) or (name == "types" and _fits_compiler(versions)):
                    yield from self._targets(inner)

    def _as_module(self, path: str) -> str | None:
        return self._as_file(path) or (self._as_folder(path) if self._reader.is_folder(path) else None)

    def _as_folder(self, folder: str) -> str | None:
        settings = packages.manifest(folder, self._reader)
        entries = [*strings([settings.get(key) for key in ("typings", "types", "main")]), "index.d.ts"]
        paths = (join(folder, each) for entry in entries for each in _for_compiler(settings, join("", entry)))
        return _first(self._as_file(path) or self._as_file(join(path, "index")) for path in paths)

    def _as_file(self, path: str) -> str | None:
        """The declarations that go with a script, or with a path that has no suffix."""
        stems = [(path[: suffix.start()], suffix[1])] if (suffix := _SUFFIX.search(path)) else []
        candidates = (f"{stem}{middle}.{form}ts" for stem, form in (*stems, (path, "")) for middle in (".d", ""))
        return next(filter(self._reader.is_file, candidates), None)


def _for_compiler(settings: dict[str, object], path: str) -> list[str]:
    """Where `typesVersions` sends a path inside a package, and then the path itself."""
    versions = table(settings, "typesVersions")
    patterns = next((table(versions, each) for each in versions if _fits_compiler(each)), {})
    match = best_match(patterns, path)
    return [*(each.replace("*", match.star) for each in strings(match.value)), path] if match else [path]


def _fits_compiler(versions: str) -> bool:
    """Whether a range such as `>=4.2 <6 || *` holds the compiler's version."""
    return any(all(_holds(*each) for each in _COMPARISON.findall(option)) for option in versions.split("||"))


def _holds(sign: str, major: str, minor: str) -> bool:
    bound = tuple(int(part[:9]) for part in (major, minor) if part)
    return bool(_OPERATORS.get(sign, operator.eq)(COMPILER_VERSION[: len(bound)], bound))


def _first(found: Iterable[str | None]) -> str | None:
    return next(filter(None, found), None)
