"""Tells the imports that cannot work from those that the resolver merely could not follow."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Protocol

from callsite.facts import expressions as x
from callsite.facts.files import ANY_NAME, ANY_SUBMODULE, AUGMENTATIONS, FileFacts, Use, shared_key
from callsite.facts.locating import Elsewhere, InFile, InFolder, Location, Reader
from callsite.facts.rows import position
from callsite.languages.catalogue import conventions_of, language_of, load
from callsite.languages.projects import Importer
from callsite.schema.flags import Flag
from callsite.workspace.globs import Globs

MAX_CHAINED_LINES = 3
"""How many lines below an import are searched for the handler of its failure."""

_GUARD = re.compile(r"\s*(?:\} ?)?(try|except|if|elif|else|with|catch|switch|case)\b")
_GUARDED_BRACE = re.compile(r"\b(try|else)\s*\{\s*$")
_INLINE_GUARD = re.compile(r"(?<![\w$.])(?:(?:try|else)\b(?!\.)|(?:if|catch|switch)\s*\()|&&|\|\||\?(?![.:])")
_QUOTED = re.compile(r""""[^"]*(?:"|$)|'[^']*(?:'|$)|//.*|#.*""")
_BUILT_MODULE = re.compile(
    r"(^|/)(dist|build|out|gen|generated|__generated__|node_modules)(/|$)"
    r"|(^|[./])_*version_*$|_pb2?\b|_pb2_|[._](gen|generated)$|[?!$+]"
)
_SOURCE_OR_BUILT = re.compile(r"\.[./]*/(lib|pkg)(?=/|$)")


class Project(Reader, Protocol):
    def facts(self, path: str) -> FileFacts | None: ...

    def publishers(self, key: str) -> Sequence[str]: ...


class _Probe(Reader):
    """A reader that remembers which files a locator found, and where it looked in vain."""

    def __init__(self, project: Project) -> None:
        self.found: list[str] = []
        self.missed: list[str] = []
        self._project = project

    def text(self, path: str) -> str | None:
        return self._project.text(path)

    def named(self, file_name: str) -> Sequence[str]:
        return self._project.named(file_name)

    def publishers(self, key: str) -> Sequence[str]:
        return self._project.publishers(key)

    def is_file(self, path: str) -> bool:
        is_there = self._project.is_file(path)
        if is_there:
            self.found.append(path)
        return self._noted(path, is_there)

    def is_folder(self, path: str) -> bool:
        return self._noted(path, self._project.is_folder(path))

    def _noted(self, path: str, is_there: bool) -> bool:
        if not is_there:
            self.missed.append(path)
        return is_there


class ImportJudge:
    def __init__(
        self,
        project: Project,
        paths: Sequence[str],
        lines: Callable[[str], Sequence[str]],
        exists: Callable[[str], bool],
    ) -> None:
        self._project = project
        self._facts = cache(project.facts)
        self._imports = cache(self._imports_in)
        self._suffixes = {posixpath.splitext(path)[1] for path in paths}
        self._lines = lines
        self._exists = exists
        self._ignored_in = cache(lambda folder: Globs(lines(f"{folder}.gitignore")))

    def problem(self, path: str, line: int, column: int) -> str | None:
        """Returns what is surely wrong with the import whose name is here."""
        match self._imports(path).get((line, column)):
            case x.Module(specifier=specifier):
                problem = self._problem(path, specifier, None)
            case x.Member(owner=x.Module(specifier=specifier), name=name):
                problem = self._problem(path, specifier, name)
            case _:
                return None
        return None if problem and _is_guarded(self._lines(path), line, column) else problem

    def is_copied(self, path: str, line: int, column: int) -> bool:
        """Whether the import here takes the value that a module's member has at that moment."""
        expr = self._imports(path).get((line, column))
        module = expr.owner if type(expr) is x.Member else expr
        return type(module) is x.Module and load(self._language(path)).locator.copies(module.specifier)

    def _language(self, path: str) -> str:
        """A script's path may not tell its language."""
        facts = self._facts(path)
        return facts.interface.language if facts else language_of(path) or ""

    def _imports_in(self, path: str) -> dict[tuple[int, int], x.Expr]:
        facts = self._facts(path)
        if facts is None:
            return {}
        return {
            position(facts.body.line_starts, site.name_start): site.expr
            for site in facts.body.sites
            if site.use == Use.IMPORT
        }

    def _problem(self, path: str, specifier: str, name: str | None) -> str | None:
        probe = _Probe(self._project)
        location = self._locate(path, specifier, probe)
        specifier = conventions_of(self._language(path)).written_specifier(specifier)
        if location is None or isinstance(location, Elsewhere):
            is_missing = self._is_own(path, specifier) and not self._may_be_built(path, specifier, probe.missed)
            is_missing = is_missing and not any(map(self._has_other_folders, probe.found))
            return f'there is no module "{specifier}" in the project' if is_missing else None
        if name is None or not isinstance(location, InFile | InFolder):
            return None
        # A folder that is no package may go on in another distribution.
        is_lacking = specifier[0] == "." if isinstance(location, InFolder) else self._lacks(location.path, name, set())
        is_lacking = is_lacking and not self._is_augmented(name)
        probe.missed.clear()
        if not is_lacking or load(self._language(path)).locator.submodule(location, name, probe):
            return None
        if probe.missed and self._may_be_built(path, name, probe.missed):
            return None
        return f'{location.path or "."} has no "{name}" to import'

    def _has_other_folders(self, path: str) -> bool:
        """Whether the file is that of a package which changes where its modules are looked for."""
        facts = self._facts(path)
        return facts is not None and ANY_SUBMODULE in facts.body.made_names

    def _is_augmented(self, name: str) -> bool:
        """Whether some file declares the name on behalf of another module."""
        return bool(self._project.publishers(shared_key(AUGMENTATIONS, name)))

    def _locate(self, path: str, specifier: str, reader: Reader | None = None) -> Location | None:
        locator = load(self._language(path)).locator
        return locator.locate(specifier, posixpath.dirname(path), reader or self._project)

    def _is_own(self, path: str, specifier: str) -> bool:
        """Whether a module that was not found could be nowhere but in the project."""
        if specifier.startswith("."):
            return True
        importer = Importer(
            self._project, partial(self._specifiers, path), partial(self._locate, path), self._is_dynamic
        )
        return conventions_of(self._language(path)).is_own_module(specifier, importer)

    def _specifiers(self, path: str) -> list[str]:
        sources = [expr.owner if type(expr) is x.Member else expr for expr in self._imports(path).values()]
        return [source.specifier for source in sources if type(source) is x.Module]

    def _may_be_built(self, path: str, name: str, missed: list[str]) -> bool:
        """Whether a build may make the module, or git ignores it, so that it is there without being read."""
        native = conventions_of(self._language(path)).native_suffixes
        if _BUILT_MODULE.search(name) or (self._suffixes.intersection(native) and re.search(r"(^|\.)_\w+(\.|$)", name)):
            return True
        if folder := _SOURCE_OR_BUILT.match(name):
            if not self._project.is_folder(posixpath.normpath(posixpath.join(posixpath.dirname(path), folder[0]))):
                return True
        likeliest = min((one for one in missed if _is_as_written(one, name, path)), key=len, default=None)
        if likeliest is not None and self._is_ignored(likeliest):
            return True
        stems = {posixpath.splitext(one)[0] for one in missed if language_of(one)}
        return any(map(self._is_unread, [*missed, *(stem + suffix for stem in stems for suffix in native)]))

    def _is_ignored(self, path: str) -> bool:
        """Whether git would ignore a file here, as it does those that a build makes."""
        folders = ["", *(path[: slash.end()] for slash in re.finditer("/", path))]
        return not path.startswith("..") and any(self._ignored_in(each).covers(path[len(each) :]) for each in folders)

    def _is_unread(self, path: str) -> bool:
        # Deleting a package leaves its folder behind, with compiled files in it.
        is_left_over = self._exists(f"{path}/__pycache__") or self._project.is_folder(path)
        return path.startswith("..") or (self._exists(path) and not is_left_over)

    def _lacks(self, path: str, name: str, seen: set[str]) -> bool:
        """Whether the module, and all that it takes by wildcard, is proved not to offer the name."""
        if path in seen:
            return True
        seen.add(path)
        facts = self._facts(path)
        if facts is None or name in facts.body.made_names or self._is_dynamic(path):
            return False
        definitions, rules = facts.interface.definitions, load(facts.interface.language).rules
        members = definitions[0].members or {}
        offered = [definitions[index] for index in members.get(name, ())]
        if any(one.flags & Flag.EXPORTED or not rules.explicit_exports for one in offered):
            return False
        sources = [
            self._locate(path, expr.specifier) if type(expr) is x.Module else None for expr in definitions[0].wildcards
        ]
        is_implied = name.startswith("__") or rules.missing_member in members
        return not is_implied and all(isinstance(one, InFile) and self._lacks(one.path, name, seen) for one in sources)

    def _is_dynamic(self, path: str) -> bool:
        """Whether the module may have members that its facts do not show."""
        facts = self._facts(path)
        if facts is None or facts.body.unread or facts.interface.definitions[0].value is not None:
            return True
        conventions = conventions_of(self._language(path))
        if not conventions.lists_module_members or ".d." in posixpath.basename(path):
            return True
        if ANY_NAME in facts.body.made_names:
            return True
        return any(re.match(conventions.dynamic_export, line) for line in self._lines(path))


def _is_as_written(candidate: str, specifier: str, importer: str) -> bool:
    """Whether a file is source of the importer's kind, or data that the specifier names. The other places where a
    locator looks, such as compiled output, are often ignored whether or not the module exists."""
    suffix = posixpath.splitext(candidate)[1]
    is_data = bool(suffix) and specifier.endswith(posixpath.basename(candidate)) and not language_of(candidate)
    return is_data or suffix == posixpath.splitext(importer)[1]


def _is_guarded(lines: Sequence[str], line: int, column: int) -> bool:
    """Whether an import is in a block or an expression that may be there to let it fail, or to skip it."""
    return _is_in_guarded_block(lines, line) or _is_in_guarded_expression(lines, line, column)


def _is_in_guarded_expression(lines: Sequence[str], line: int, column: int) -> bool:
    if line > len(lines):
        return False
    own, previous = lines[line - 1], _QUOTED.sub("", lines[line - 2]) if line > 1 else ""
    before = _QUOTED.sub("", own[: column - 1])
    if _INLINE_GUARD.search(before) and "TYPE_CHECKING" not in before:
        return True
    after = "".join([own[column - 1 :], *lines[line : line + MAX_CHAINED_LINES]]).partition(";")[0]
    return previous.rstrip().endswith(("&&", "||", "?")) or before.lstrip().startswith(":") or ".catch(" in after


def _is_in_guarded_block(lines: Sequence[str], line: int) -> bool:
    indent = None
    for text in (text for text in reversed(lines[:line]) if text.strip()):
        own = len(text) - len(text.lstrip())
        if indent is None or own < indent:
            if (_GUARD.match(text) or _GUARDED_BRACE.search(text)) and "TYPE_CHECKING" not in text:
                return True
            indent = own
    return False
