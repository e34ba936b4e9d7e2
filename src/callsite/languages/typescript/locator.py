"""Where an import points, as Node, TypeScript and bundlers work it out. Built files are traced back to their source."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from callsite.facts.locating import Elsewhere, InFile, InFolder, Location, Reader
from callsite.languages.folders import join
from callsite.languages.projects import Importer
from callsite.languages.typescript import packages, tsconfig
from callsite.languages.typescript.manifests import strings
from callsite.languages.typescript.specifiers import TYPES_ONLY
from callsite.languages.typescript.tsconfig import split_package

_COMMON_ALIASES = ("@/", "~/")
_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue", ".svelte", ".json")
_SOURCES = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BUILT_SUFFIX = re.compile(r"(\.(d|esm?|cjs|umd|min|esm-bundler))*\.[cm]?[jt]sx?$")
_BUILT_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types", "umd", "modern", "legacy"})
_CONVENTIONS = {"@/": ("src", ""), "~/": ("src", "app", ""), "$lib/": ("src/lib",)}
"""Aliases that frameworks set up in files which are generated, or are programs."""
_PACKAGE_NAME = re.compile(r"(@[\w.-]+/)?\w[\w.-]*|\w+:.*|\$(app|env|service-worker)")


class NodeLocator:
    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        found = self._locate(specifier.partition("?")[0], folder, reader)
        if specifier.endswith(TYPES_ONLY) and type(found) is InFile:
            stem, _, suffix = found.path.rpartition(".")
            if suffix.endswith("js") and reader.is_file(declarations := f"{stem}.d.{suffix[:-2]}ts"):
                return InFile(declarations)
        return found

    def _locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            return _relative(specifier, folder, reader)
        if specifier.startswith("node:"):
            return Elsewhere(specifier.removeprefix("node:"))
        configs = tsconfig.configs_for(folder, reader)
        aliased = [path for options in configs for path in tsconfig.aliased(options, specifier)]
        if found := _first(aliased, reader):
            return found
        if packages.built_in(specifier):
            return Elsewhere(specifier)
        bases = [base for options in configs if (base := tsconfig.folder_option(options, "baseUrl")) is not None]
        return _first((join(base, specifier) for base in bases), reader) or _bare(specifier, folder, reader)

    def submodule(self, parent: InFile | InFolder, name: str, reader: Reader) -> Location | None:
        return None

    def package(self, outside_name: str) -> str:
        name = split_package(outside_name)[0]
        scope, slash, rest = name.rpartition("/")
        return scope + slash + rest.partition(".")[0]


def is_under_known_alias(specifier: str, importer: Importer) -> bool:
    """Whether a specifier starts with a common alias, such as `@/`, that another import of the file resolves
    through."""
    if not specifier.startswith(_COMMON_ALIASES):
        return False
    alike = [other for other in importer.specifiers() if other[:2] == specifier[:2]]
    return any(isinstance(importer.locate(other), InFile) for other in alike)


def _file(path: str, reader: Reader) -> InFile | None:
    stem, dot, suffix = path.rpartition(".")
    sources = _SOURCES.get(dot + suffix, ())
    declared = (f"{stem}.d{sources[0]}",) if sources else ()
    candidates = (*(stem + each for each in sources), path, *declared, *(path + each for each in _SUFFIXES))
    return next((InFile(each) for each in candidates if reader.is_file(each)), None)


def _index(folder: str, reader: Reader) -> InFile | None:
    return _file(join(folder, "index"), reader)


def _module(path: str, reader: Reader) -> InFile | None:
    return (_file(path, reader) if path else None) or _folder(path, reader)


def _folder(path: str, reader: Reader) -> InFile | None:
    if path and not reader.is_folder(path):
        return None
    return _built(path, packages.entry_points(packages.manifest(path, reader)), reader) or _index(path, reader)


def _first(paths: Iterable[str], reader: Reader) -> InFile | None:
    return next((found for path in paths if (found := _module(path, reader))), None)


def _relative(specifier: str, folder: str, reader: Reader) -> InFile | None:
    path = join(folder, specifier)
    if found := (_folder if specifier.endswith(("/", ".")) else _module)(path, reader):
        return found
    for options in tsconfig.configs_for(folder, reader):
        listed, home = options.get("rootDirs", tsconfig.UNSET)
        roots = [join(home, each) + "/" for each in strings(listed)]
        inside = [path.removeprefix(root) for root in roots if path.startswith(root)]
        if found := _first((root + rest for rest in inside for root in roots), reader):
            return found
    homes = [home for home, _ in packages.manifests_above(path, reader)]
    return _built(homes[0], [path.removeprefix(homes[0]).lstrip("/")], reader) if homes else None


def _bare(specifier: str, folder: str, reader: Reader) -> Location | None:
    home, settings = next(iter(packages.manifests_above(folder, reader)), ("", {}))
    if specifier.startswith("#"):
        targets = packages.mapped(settings.get("imports"), specifier)
        if targets and not any(each.startswith(".") for each in targets):
            return Elsewhere(targets[0].removeprefix("node:"))
        return _built(home, targets, reader)
    for prefix, starts in _CONVENTIONS.items():
        if (specifier + "/").startswith(prefix):
            return _first((join(home, start, specifier[len(prefix) :]) for start in starts), reader)
    name, rest = split_package(specifier)
    if (package := packages.local_package(name, folder, reader)) is not None and not package.startswith(".."):
        return _in_package(package, rest, reader)
    if not _PACKAGE_NAME.fullmatch(name):
        return None
    # A bundler's settings, which are a program, may make a folder of the project look like a package.
    is_declared = packages.wanted_version(name, folder, reader) is not None
    is_doubtful = not is_declared and rest and _first((join(home, start, specifier) for start in ("src", "")), reader)
    return None if is_doubtful else Elsewhere(specifier)


def _in_package(home: str, rest: str, reader: Reader) -> InFile | None:
    settings = packages.manifest(home, reader)
    targets = packages.mapped(settings.get("exports"), f"./{rest}" if rest else ".")
    targets = targets or ([rest] if rest else packages.entry_points(settings))
    return _built(home, targets, reader) or _first(
        (join(home, start, rest or "index") for start in ("src", "")), reader
    )


def _built(home: str, targets: list[str], reader: Reader) -> InFile | None:
    """The first of a package's targets that is a source file, else the source of a built one, else a built one."""
    paths = [join("", target) for target in targets]
    written = [join(home, path) for path in paths if path.partition("/")[0] not in ("dist", "build")]
    traced = (source for path in paths for source in _sources(home, path, reader))
    for group in (written, traced, (join(home, path) for path in paths)):
        for path in group:
            if (found := _file(path, reader) or _index(path, reader)) and not (
                group is written and found.path.endswith(".d.ts")
            ):
                return found
    return None


def _sources(home: str, path: str, reader: Reader) -> Iterator[str]:
    stem = _BUILT_SUFFIX.sub("", path)
    for options in tsconfig.configs_for(home, reader):
        output, root = tsconfig.folder_option(options, "outDir"), tsconfig.folder_option(options, "rootDir")
        if output and join(home, stem).startswith(output + "/"):
            rest = join(home, stem).removeprefix(output + "/")
            yield from [join(root, rest)] if root is not None else [join(home, "src", rest), join(home, rest)]
    parts = stem.split("/")
    while len(parts) > 1 and parts[0] in _BUILT_FOLDERS:
        parts = parts[1:]
        yield from (join(home, start, *parts) for start in ("src", "source", "lib", ""))
