"""Where an import leads, and what a module offers under a name."""

from __future__ import annotations

from callsite.facts.definitions import Flag
from callsite.facts.library_paths import is_in_workspace, is_library_path
from callsite.facts.locating import WHOLE_MODULE, Ambiguous, Elsewhere, InFile, InFolder, InNamespace, Location
from callsite.resolve import (
    declarations,
    evaluation,
    library_packages,
    members,
    namespaces,
    repositories,
    scopes,
    wildcards,
)
from callsite.resolve.units import Unit, World
from callsite.resolve.values import (
    UNRESOLVED,
    Module,
    Outside,
    Unknown,
    Value,
    Values,
    merge,
)


def module(w: World, unit: Unit, specifier: str) -> Values:
    if unit.is_in_workspace:
        return w.memo.get((unit.language, unit.folder, specifier), _locate_in_repository, w, unit, specifier)
    if unit.is_library or unit.is_stub:
        return _of_library(w, unit, specifier)
    return w.memo.get((unit.language, unit.folder, specifier), _locate, w, unit, specifier)


def _of_library(w: World, unit: Unit, specifier: str) -> Values:
    if unit.is_library and not declarations.is_described_by_stubs(w, unit, specifier):
        if (location := w.library_module(unit, specifier)) is not None:
            return (Module(location, unit),)
        return (UNRESOLVED,) if specifier.startswith(".") else (Outside(specifier),)
    return (Outside(specifier),)


def _locate_in_repository(w: World, unit: Unit, specifier: str) -> Values:
    location = repositories.locate(w.library_files, unit.language.locator, specifier, unit.folder)
    if type(location) is Elsewhere:
        return _of_library(w, unit, location.name)
    return _located(location, unit) or (UNRESOLVED,)


def _locate(w: World, unit: Unit, specifier: str) -> Values:
    return _located(unit.language.locator.locate(specifier, unit.folder, w), unit) or (UNRESOLVED,)


def _located(location: Location | None, importer: Unit) -> Values:
    if isinstance(location, Ambiguous):
        return (*(value for each in location.candidates for value in _located(each, importer)), UNRESOLVED)
    if isinstance(location, Elsewhere):
        return (Outside(location.name),)
    return () if location is None else (Module(location, importer),)


def member(w: World, owner: Module, name: str, want: int) -> Values:
    # Modules are equal whoever imports them, but what a namespace holds depends on where it is seen from.
    folder = owner.importer.folder if type(owner.location) is InNamespace else None
    found = w.memo.get((owner, name, want, folder), _member, w, owner, name, want)
    return merge([found, _as_whole(w, owner)]) if name == owner.importer.rules.default_export else found


def _as_whole(w: World, owner: Module) -> Values:
    """What a default import gives where the loader passes over the module's own default export."""
    location, importer = owner.location, owner.importer
    unit = w.unit(location.path) if type(location) is InFile else None
    if unit is None or not w.own_members(unit.symbol(0), WHOLE_MODULE):
        return ()
    if not importer.language.locator.imports_whole(importer.path, w):
        return ()
    return (owner,) if unit.definitions[0].value is None else evaluation.held_by(w, unit.symbol(0))


def _member(w: World, owner: Module, name: str, want: int) -> Values:
    location, importer = owner.location, owner.importer
    if type(location) is InNamespace:
        return namespaces.member(w, importer, location.name, name, want)
    unit = w.unit(location.path) if type(location) is InFile else None
    found = w.memo.get((unit, name, want, False), in_file, w, unit, name, want, False) if unit else ()
    if found and not any(type(value) in (Unknown, Outside) for value in found):
        return found
    if unit is None and (shared := library_packages.member(w, importer.language, location.path, name, want)):
        return shared
    if inner := _located(_submodule(w, importer, location, name), importer):
        return inner
    if found or unit is None:
        return found or (UNRESOLVED,)
    if unit.definitions[0].value is not None:
        whole = evaluation.held_by(w, unit.symbol(0))
        return whole if name == unit.rules.default_export else members.of_values(w, unit, whole, name, want)
    return (owner,) if name == unit.rules.default_export else (UNRESOLVED,)


def _submodule(w: World, importer: Unit, parent: InFile | InFolder, name: str) -> Location | None:
    locator = importer.language.locator
    if is_in_workspace(parent.path):
        return repositories.submodule(w.library_files, locator, parent, name)
    return locator.submodule(parent, name, w.library_files if is_library_path(parent.path) else w)


def in_file(w: World, unit: Unit, name: str, want: int, by_wildcard: bool) -> Values:
    """What a file offers other files under a name."""
    rules, top = unit.rules, unit.symbol(0)
    own = w.own_members(top, name)
    if by_wildcard or rules.explicit_exports:
        own = [symbol for symbol in own if symbol.flags & Flag.EXPORTED]
    if by_wildcard and name == rules.default_export:
        return ()
    found = scopes.follow(w, own, want, among_namesakes=True)
    if own:
        found = wildcards.with_shadows(w, top, own, found, name, want)
    if found or not top.definition.wildcards or not (rules.wildcards_export or rules.explicit_exports):
        return found
    doubts: list[Value] = []
    return wildcards.imported(w, top, name, want, doubts) or (() if by_wildcard else tuple(doubts[:1]))
