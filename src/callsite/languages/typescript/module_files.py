"""The file that a module's path stands for, given suffixes and index files. Built files lead back to their source."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from callsite.facts.locating import InFile, Reader
from callsite.languages.folders import join
from callsite.languages.typescript import packages, tsconfig

_CODE_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_SUFFIXES = (*_CODE_SUFFIXES, ".d.ts", ".vue", ".svelte", ".json")
_SOURCES = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BUILT_SUFFIX = re.compile(r"(\.(d|esm?|cjs|umd|min|esm-bundler))*\.[cm]?[jt]sx?$")
_BUILT_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types", "umd", "modern", "legacy"})
_OUTPUT = re.compile(r"^(dist|build)/|\.d\.[cm]?ts$")


def ending_in(path: str, reader: Reader) -> Iterator[InFile]:
    """Yields the modules, anywhere in the project, whose path ends in this one. Mocks stand for libraries."""
    stem = _BUILT_SUFFIX.sub("", path).rstrip("/")
    endings = [path, *(stem + middle + suffix for middle in ("", "/index") for suffix in (*_CODE_SUFFIXES, ".vue"))]
    for ending in endings:
        if ending.endswith(_SUFFIXES) and not ending.endswith(".json"):
            for found in reader.named("/".join(ending.split("/")[-2:])):
                if f"/{found}".endswith(f"/{ending}") and "__mocks__/" not in found:
                    yield InFile(found)


def as_script(path: str, reader: Reader, *, is_folder: bool) -> InFile | None:
    """The file that Node itself loads, which knows nothing of TypeScript."""
    candidates = [] if is_folder else [path, f"{path}.js"]
    if not reader.is_file(join(path, "package.json")) and (is_folder or _is_only_folder(path, reader)):
        candidates.append(join(path, "index.js"))
    return next((InFile(each) for each in candidates if reader.is_file(each)), None)


def _is_only_folder(path: str, reader: Reader) -> bool:
    """Whether no file comes before the folder of this name. Declarations do not run, so they do not count."""
    return reader.is_folder(path) and ((file := as_file(path, reader)) is None or file.path.endswith(".d.ts"))


def as_file(path: str, reader: Reader) -> InFile | None:
    stem, dot, suffix = path.rpartition(".")
    sources = _SOURCES.get(dot + suffix, ())
    declared = (f"{stem}.d{sources[0]}",) if sources else ()
    candidates = (*(stem + each for each in sources), path, *declared, *(path + each for each in _SUFFIXES))
    return next((InFile(each) for each in candidates if reader.is_file(each)), None)


def _index(folder: str, reader: Reader) -> InFile | None:
    return as_file(join(folder, "index"), reader)


def as_module(path: str, reader: Reader) -> InFile | None:
    return (as_file(path, reader) if path else None) or as_folder(path, reader)


def as_folder(path: str, reader: Reader) -> InFile | None:
    if path and not reader.is_folder(path):
        return None
    return built(path, packages.entry_points(packages.manifest(path, reader)), reader) or _index(path, reader)


def first_module(paths: Iterable[str], reader: Reader) -> InFile | None:
    return next((found for path in paths if (found := as_module(path, reader))), None)


def each_built(home: str, targets: list[str], reader: Reader) -> list[InFile]:
    """The file for each of several targets. Where some have a source, those that are only built are copies of it."""
    found = [file for target in targets if (file := built(home, [target], reader))]
    sources = [each for each in found if not _OUTPUT.search(each.path[len(home) :].lstrip("/"))]
    return sources or found[:1]


def built(home: str, targets: list[str], reader: Reader) -> InFile | None:
    """The first of a package's targets that is a source file, else the source of a built one, else a built one."""
    paths = [join("", target) for target in targets]
    written = [join(home, path) for path in paths if path.partition("/")[0] not in ("dist", "build")]
    traced = (source for path in paths for source in _sources(home, path, reader))
    for group in (written, traced, (join(home, path) for path in paths)):
        for path in group:
            if (found := as_file(path, reader) or _index(path, reader)) and not (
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
