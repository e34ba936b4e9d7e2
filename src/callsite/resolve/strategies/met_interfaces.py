"""The interfaces of installed libraries that a class of the project meets by having their methods."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Module
from callsite.facts.files import IMPORTED, PROTOCOL_METHODS, shared_key
from callsite.facts.locating import InFolder, InNamespace
from callsite.languages.catalogue import conventions_of
from callsite.resolve import hierarchy, library_packages, modules, repository_members
from callsite.resolve.strategies import library_interfaces, structural_interfaces
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside


def implemented_by(w: World, method: Symbol) -> list[Symbol]:
    """Returns the methods of libraries' interfaces that a method is proved to implement. There may be more."""
    if not method.flags & Flag.EXPORTED or method.parent.kind != Kind.EXTENSION or not w.sees_libraries(method.unit):
        return []
    owner = hierarchy.owner(w, method)
    if owner is None:
        return []
    candidates = dict.fromkeys((*_of_embedded(w, owner, method.name), *_of_imported(w, method)))
    return [wanted for wanted in candidates if _implements(w, owner, method, wanted)]


def _of_embedded(w: World, cls: Symbol, name: str) -> Iterator[Symbol]:
    for ancestor in library_interfaces.with_declarations(w, cls) if cls.definition.bases else ():
        if type(ancestor) is Instance and ancestor.cls.unit.is_library and ancestor.cls.kind == Kind.INTERFACE:
            yield from w.own_members(ancestor.cls, name)


def _of_imported(w: World, method: Symbol) -> Iterator[Symbol]:
    """Many classes have a method such as `Close` by chance, so that counts only where the class is handed over."""
    unit = method.unit
    if conventions_of(unit.language.name).is_protocol_method(method.name):
        return
    key = shared_key(PROTOCOL_METHODS, method.name)
    for package in w.memo.get((unit, IMPORTED), _imported_packages, w, unit):
        if isinstance(package, InFolder):
            found = library_packages.published(w, unit.language, package.path, key)
        else:
            found = repository_members.published_by_package(w, package.name, key, unit.language.family)
        yield from (wanted for wanted in found if not wanted.parent.is_nested)


def _imported_packages(w: World, unit: Unit) -> tuple[InFolder | InNamespace, ...]:
    targets = [unit.definitions[index].target for index in unit.published.get(shared_key(IMPORTED, "*"), ())]
    imported = [
        each for target in targets if type(target) is Module for each in modules.module(w, unit, target.specifier)
    ]
    found = [w.library_module(unit, each.name) for each in imported if type(each) is Outside]
    return tuple(each for each in found if isinstance(each, InFolder | InNamespace))


def _implements(w: World, owner: Symbol, method: Symbol, wanted: Symbol) -> bool:
    """The method's own class may have only some of the interface's methods, and a class that embeds it the rest."""
    all_wanted = library_interfaces.methods_of(w, wanted.parent)
    for cls in (owner, *(each.cls for each in hierarchy.subclasses(w, owner) if type(each) is Instance)):
        pairs = structural_interfaces.matched_methods(w, cls, all_wanted)
        if len(pairs) == len(all_wanted) and (method, wanted) in pairs:
            return True
    return False
