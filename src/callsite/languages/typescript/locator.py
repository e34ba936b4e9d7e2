"""Where an import points, as Node, TypeScript and bundlers work it out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from callsite.facts.locating import (
    Ambient,
    Ambiguous,
    Elsewhere,
    InFile,
    LibraryReader,
    Location,
    Locator,
    Reader,
    one_of,
)
from callsite.languages.folders import join, upwards
from callsite.languages.projects import Importer
from callsite.languages.typescript import ambient, installed, module_files, packages, tsconfig
from callsite.languages.typescript.bundlers import aliases_in
from callsite.languages.typescript.manifests import strings
from callsite.languages.typescript.specifiers import ALIASING_CONFIGS, JSX_RUNTIME, REQUIRED, TYPES_ONLY
from callsite.languages.typescript.tsconfig import split_package

MAX_NAMESAKES = 8
"""An import that may name more modules than this is left open with none of them."""

_COMMON_ALIASES = ("@/", "~/")
_PLATFORMS = (".ios", ".android", ".native", ".web")
_CONVENTIONS = {
    "@/": ("src", "app", ""),
    "~/": ("src", "app", ""),
    "#shared/": ("shared",),
    "#server/": ("server",),
    "~~/": ("",),
    "@@/": ("",),
    "$lib/": ("src/lib",),
}
"""Aliases that frameworks set up in files which are generated, or are programs."""
_GENERATED = re.compile(r"#(imports|components|app|build)(/.*)?")
"""Modules that frameworks write as they build. A model may know what they export."""
_PACKAGE_NAME = re.compile(r"(@[\w.-]+/)?\w[\w.-]*|\w+:.*|\$(app|env|service-worker)")


class NodeLocator(Locator):
    installs_standard_modules = True

    def __init__(self, *, is_compiled: bool = True) -> None:
        self._is_compiled = is_compiled
        """Whether a compiler reads the importer first, which takes a TypeScript file for the script of its name."""

    def locate(self, specifier: str, folder: str, reader: Reader) -> Location | None:
        if specifier == JSX_RUNTIME:
            specifier = tsconfig.jsx_runtime(folder, reader)
        wants_types = specifier.endswith(TYPES_ONLY)
        search = _Search(folder, reader, specifier.endswith(REQUIRED), self._is_compiled or wants_types)
        found = search.locate(specifier.partition("?")[0])
        if wants_types and type(found) is InFile:
            stem, _, suffix = found.path.rpartition(".")
            if suffix.endswith("js") and reader.is_file(declarations := f"{stem}.d.{suffix[:-2]}ts"):
                return InFile(declarations)
        return found

    def in_libraries(
        self, specifier: str, importer_path: str, roots: Sequence[str], reader: LibraryReader
    ) -> InFile | None:
        path = installed.declarations_of(specifier, importer_path, roots, reader)
        return None if path is None else InFile(path)

    def program_folder(self, folder: str, reader: Reader) -> str:
        return ambient.program_folder(folder, reader)

    def ambient(self, folder: str, imported: Sequence[str], project: Reader, libraries: LibraryReader) -> Ambient:
        return ambient.declarations(folder, imported, project, libraries)

    def library_name(self, path: str) -> str:
        return installed.module_name(path)

    def copies(self, specifier: str) -> bool:
        return specifier.endswith(REQUIRED)

    def imports_whole(self, importer: str, reader: Reader) -> bool:
        """Node gives an ECMAScript module all of `module.exports`, where a compiler would heed `__esModule`."""
        if importer.endswith((".mjs", ".mts", ".cjs", ".cts")):
            return importer.endswith((".mjs", ".mts"))
        manifests = packages.manifests_above(importer.rpartition("/")[0], reader)
        return bool(manifests) and manifests[0][1].get("type") == "module"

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


class _Search:
    """The search for one import of a file in `folder`."""

    def __init__(self, folder: str, reader: Reader, is_required: bool, is_compiled: bool) -> None:
        self._folder, self._reader = folder, reader
        self._is_required, self._is_compiled = is_required, is_compiled

    def locate(self, specifier: str) -> Location | None:
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            return self._relative(specifier)
        if specifier.startswith("node:"):
            return Elsewhere(specifier.removeprefix("node:"))
        aliased = [path for options in self._configs for path in tsconfig.aliased(options, specifier)]
        if found := module_files.first_module(aliased, self._reader):
            return found
        usual = self._configured(specifier)
        bundled = list(self._bundled(specifier))
        if replacements := list(filter(None, bundled)):
            return _any_of([*replacements, usual] if usual else replacements)
        guessed = usual or self._unconfigured(specifier)
        return None if bundled and usual is None and isinstance(guessed, Elsewhere) else guessed

    def _relative(self, specifier: str) -> Location | None:
        reader, path = self._reader, join(self._folder, specifier)
        is_folder = specifier.endswith(("/", "."))
        if not self._is_compiled and (found := module_files.as_script(path, reader, is_folder=is_folder)):
            return found
        if found := (module_files.as_folder if is_folder else module_files.as_module)(path, reader):
            return found
        for options in self._configs:
            listed, home = options.get("rootDirs", tsconfig.UNSET)
            roots = [join(home, each) for each in strings(listed)]
            inside = [path[len(root) :].lstrip("/") for root in roots if root in upwards(path)]
            if found := module_files.first_module((join(root, rest) for rest in inside for root in roots), reader):
                return found
        variants = (
            module_files.as_file(stem + platform, reader) for stem in (path, f"{path}/index") for platform in _PLATFORMS
        )
        if for_platforms := tuple(filter(None, variants)):
            return Ambiguous(for_platforms)
        homes = [home for home, _ in packages.manifests_above(path, reader)]
        return module_files.built(homes[0], [path.removeprefix(homes[0]).lstrip("/")], reader) if homes else None

    def _configured(self, specifier: str) -> Location | None:
        """What Node, the compiler or a package manager is known to make of a specifier that is no path."""
        if packages.built_in(specifier):
            return Elsewhere(specifier)
        bases = (tsconfig.folder_option(options, "baseUrl") for options in self._configs)
        if found := module_files.first_module(
            (join(base, specifier) for base in bases if base is not None), self._reader
        ):
            return found
        return self._private(specifier) if specifier.startswith("#") else self._in_dependency(specifier)

    def _bundled(self, specifier: str) -> Iterator[Location | None]:
        """Yields what each tool's aliases make of a specifier. Any of the tools may be the one that runs the file."""
        for home in dict.fromkeys([*(home for home, _ in self._manifests), ""]):
            for name in ("package.json", *ALIASING_CONFIGS):
                text = self._reader.text(f"{home}/{name}" if home else name)
                match = tsconfig.best_match(aliases_in(text), specifier) if text else None
                if match is not None:
                    target = match.value.replace("*", match.star)
                    yield module_files.as_module(join(home, target), self._reader) or self._redirected(
                        target, specifier
                    )

    def _redirected(self, target: str, specifier: str) -> Location | None:
        """An alias for another package. A library keeps the name that the import gives it."""
        found = self._in_dependency(target)
        return Elsewhere(specifier) if isinstance(found, Elsewhere) else found

    def _private(self, specifier: str) -> Location | None:
        """What the package's `imports` gives, which may be its own files or other packages."""
        home, settings = self._own_package
        targets = packages.mapped(settings.get("imports"), specifier, self._conditions)
        own = module_files.each_built(home, [each for each in targets if each.startswith(".")], self._reader)
        others = [self.locate(each) for each in targets if not each.startswith((".", "#"))]
        return _any_of([*own, *others])

    def _in_dependency(self, specifier: str) -> Location | None:
        name, rest = split_package(specifier)
        supply = packages.supply_of(name, self._folder, self._reader)
        found = [self._in_package(home, rest) for home in supply.folders]
        return _any_of([*found, Elsewhere(specifier)] if supply.may_be_installed else found)

    def _in_package(self, home: str, rest: str) -> Location | None:
        reader, settings = self._reader, packages.manifest(home, self._reader)
        targets = packages.mapped(settings.get("exports"), f"./{rest}" if rest else ".", self._conditions)
        if not targets and not rest and (source := module_files.built(home, strings(settings.get("source")), reader)):
            return source
        targets = targets or ([rest] if rest else packages.main_files(settings, is_required=self._is_required))
        if found := module_files.each_built(home, targets, reader):
            return one_of(*found)
        fallbacks = packages.mapped(settings.get("exports"), f"./{rest}" if rest else ".", None)
        return module_files.built(
            home, fallbacks or ([] if rest else packages.entry_points(settings)), reader
        ) or module_files.first_module((join(home, start, rest or "index") for start in ("src", "")), reader)

    def _unconfigured(self, specifier: str) -> Location | None:
        """An import that no settings explain is outside only if nothing of the project could answer to it."""
        reader, home, name = self._reader, self._own_package[0], split_package(specifier)[0]
        if _GENERATED.fullmatch(specifier) and _is_generating(home, reader):
            return Elsewhere(specifier)
        for prefix, starts in _CONVENTIONS.items():
            if (specifier + "/").startswith(prefix):
                if found := module_files.first_module(
                    (join(home, start, specifier[len(prefix) :]) for start in starts), reader
                ):
                    return found
        if found := module_files.first_module(tsconfig.aliased_further_up(specifier, self._folder, reader), reader):
            return Ambiguous((found,))
        namesakes = tuple(
            dict.fromkeys(each for path in self._spellings(specifier) for each in module_files.ending_in(path, reader))
        )
        is_package = _PACKAGE_NAME.fullmatch(name) is not None
        if namesakes:
            is_telling = bool(self._manifests) or not is_package or specifier != name
            return Ambiguous(namesakes) if is_telling and len(namesakes) <= MAX_NAMESAKES else None
        is_ours = packages.supply_of(name, self._folder, reader).is_ours or any(
            tsconfig.reserves(options, specifier) for options in self._configs
        )
        return Elsewhere(specifier) if is_package and not is_ours else None

    def _spellings(self, specifier: str) -> list[str]:
        """The ends of the paths that an unknown alias may make of a specifier, such as `ui/icon` for `@app/ui/icon`."""
        first, _, rest = specifier.partition("/")
        whole = specifier.lstrip("@~#$/")
        is_marked = whole != specifier and not first.startswith(("$app", "$env"))
        is_scope_of_libraries = first.startswith("@") and first != "@" and (
            not self._manifests or any(packages.depends_on_scope(settings, first) for _, settings in self._manifests)
        )  # fmt: skip
        return [whole, rest] if is_marked and rest and not is_scope_of_libraries else [whole]

    @cached_property
    def _conditions(self) -> frozenset[str]:
        """Which of `import` and `require` may load the module. A compiler may turn the one into the other."""
        if self._is_required:
            return frozenset({"require"})
        formats = {str(options.get("module", tsconfig.UNSET).value).lower() for options in self._configs}
        is_script = self._own_package[1].get("type") != "module"
        may_be_rewritten = "commonjs" in formats or (is_script and any(each.startswith("node") for each in formats))
        return frozenset({"import", "require"} if self._is_compiled and may_be_rewritten else {"import"})

    @cached_property
    def _configs(self) -> list[tsconfig.Options]:
        return tsconfig.configs_for(self._folder, self._reader)

    @cached_property
    def _manifests(self) -> list[tuple[str, dict[str, Any]]]:
        return packages.manifests_above(self._folder, self._reader)

    @property
    def _own_package(self) -> tuple[str, dict[str, Any]]:
        return next(iter(self._manifests), ("", {}))


def _is_generating(home: str, reader: Reader) -> bool:
    return any(reader.is_file(join(home, name)) for name in ALIASING_CONFIGS if name.startswith("nuxt"))


def _any_of(locations: Sequence[Location | None]) -> Location | None:
    """Joins several possibilities. One that was not found keeps the others from being certain."""
    known: list[InFile | Elsewhere] = []
    for each in locations:
        options = each.candidates if isinstance(each, Ambiguous) else [each]
        known += [option for option in options if isinstance(option, InFile | Elsewhere)]
    if all(isinstance(each, InFile | Elsewhere) for each in locations):
        return one_of(*known)
    return Ambiguous(tuple(dict.fromkeys(known))) if known else None
