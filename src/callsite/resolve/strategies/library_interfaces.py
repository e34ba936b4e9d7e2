"""Uses of a library's interface that may reach a method of the project, whose class meets it without naming it."""

from __future__ import annotations

import re

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Want
from callsite.facts.files import CONCRETE_TYPES, METHODS, PROTOCOL_METHODS, shared_key
from callsite.languages.catalogue import conventions_of
from callsite.resolve import hierarchy, library_packages, members
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import MISSING, Instance, Outside, Ref, Value, Values


def may_reach_ours(w: World, unit: Unit, named: Value) -> bool:
    """Whether it is a member of a library's type that may be an interface which a class of the project meets."""
    if type(named) is Ref:
        return named.symbol.unit.is_library and _may_be_met(w, named) and not common_name((named,))
    if type(named) is not Outside:
        return False
    if named.declaration:
        return any(type(each) is Ref and _may_be_met(w, each) for each in named.declaration) and not _is_common(
            unit, named.name
        )
    owner, _, name = named.name.rpartition(".")
    if re.fullmatch(unit.rules.possible_interfaces, owner) is None or not w.publishers(shared_key(METHODS, name)):
        return False
    return not w.publishers(shared_key(CONCRETE_TYPES, owner))


def common_name(declaration: Values) -> str | None:
    """Returns the name of a common interface's method. Queries follow a call by that name to the project's methods."""
    match declaration:
        case (Ref(symbol=method, receiver=Instance(cls=cls)),) if cls.unit.rules.structural_interfaces:
            name = f"{cls.outside_name}.{method.name}"
            return name if cls.unit.is_stub and _is_common(cls.unit, name) else None
    return None


def _is_common(unit: Unit, name: str) -> bool:
    return re.fullmatch(conventions_of(unit.language.name).common_interfaces, name) is not None


def _may_be_met(w: World, method: Ref) -> bool:
    symbol = method.symbol
    if symbol.parent.kind != Kind.INTERFACE or not w.publishers(shared_key(METHODS, symbol.name)):
        return False
    return bool(w.memo.get((symbol, "met by"), _meeting_classes, w, symbol))


def _meeting_classes(w: World, wanted: Symbol) -> tuple[Symbol, ...]:
    """The first class or interface of the project whose method may be the one that a library's interface asks for.

    Only the interface that declares the method counts, since a library may embed that one in a type of its own.
    """
    family, names = wanted.unit.language.family, [each.name for each in methods_of(w, wanted.parent)]
    for namespace in (METHODS, PROTOCOL_METHODS):
        for method in w.published(shared_key(namespace, wanted.name), family):
            if len(method.definition.parameters) != len(wanted.definition.parameters):
                continue
            owner = hierarchy.owner(w, method)
            if owner is None or _may_be_embedded(w, owner) or _may_have_methods(w, owner, names):
                return (method,)
    return ()


def _may_be_embedded(w: World, cls: Symbol) -> bool:
    """A type that embeds it, perhaps by an alias, may bring the methods that it lacks."""
    return bool(hierarchy.subclasses(w, cls)) or hierarchy.has_aliases(w, cls)


def _may_have_methods(w: World, cls: Symbol, names: list[str]) -> bool:
    return all(members.of_values(w, cls.unit, (Instance(cls),), name, Want.CALLEE) != (MISSING,) for name in names)


def methods_of(w: World, interface: Symbol) -> list[Symbol]:
    """Returns the methods that an interface declares or embeds, as far as they were read."""
    classes = [each.cls for each in with_declarations(w, interface) if type(each) is Instance]
    return [each for cls in classes for each in w.all_own_members(cls) if each.is_function]


def with_declarations(w: World, cls: Symbol) -> Values:
    """Returns a class's ancestors, with each library's type that was read whole replaced by its own ancestors."""
    line = list(hierarchy.ancestors(w, cls))
    for ancestor in line:
        if declared := read_type(w, cls.unit, ancestor):
            line += [each for each in hierarchy.lineage(w, declared) if each not in line]
    return tuple(each for each in line if not read_type(w, cls.unit, each))


def read_type(w: World, unit: Unit, embedded: Value) -> Instance | None:
    """Returns the declaration of a library's type, if it has every member that a file's code can count on."""
    match embedded:
        case Outside(declaration=(Instance() as declared,)) if declared.cls.unit.is_library:
            locator, path = unit.language.locator, declared.cls.unit.path
            if not locator.may_lack_members(path, unit.folder, w, w.library_files):
                return None if _has_unread_members(w, declared.cls) else declared
    return None


def _has_unread_members(w: World, cls: Symbol) -> bool:
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance and each.cls.unit.is_library]
    return any(library_packages.has_unread_members(w, each) for each in line if each.unit.rules.structural_interfaces)
