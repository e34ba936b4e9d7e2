"""What a library's declared type proves of its members, and which members the project adds to it."""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Defined, Typed, Want
from callsite.facts.files import VALUES_AS_TYPES, shared_key
from callsite.resolve import calls, declarations, evaluation, hierarchy, libraries, members, standard_names
from callsite.resolve.units import Unit, World
from callsite.resolve.values import PERHAPS_OURS, Instance, Outside, Ref, Value, Values, merge


def added_by_project(w: World, unit: Unit, line: Values, name: str, want: int) -> Values:
    """The members that the project's augmentations give to a library's class or to one of its ancestors."""
    if not unit.rules.expando_members:
        return ()
    names = [each.cls.outside_name for each in line if type(each) is Instance and each.cls.unit.is_library]
    return merge([standard_names.of_outside(w, unit, Outside(each, is_instance=True), name, want) for each in names])


def as_declared(w: World, owners: Values, read: Values) -> Values:
    """The value of a library's field, which has its declared type even if a class of the project provides it.

    A function keeps that doubt, since its type does not say what runs.
    """
    if not any(declarations.is_librarys(each) or (type(each) is Outside and each.declaration) for each in owners):
        return read
    known = tuple(each for each in read if each is not PERHAPS_OURS)
    for each in known:
        held = evaluation.values_of(w, each.declaration) if type(each) is Outside and not each.is_instance else (each,)
        if not held or calls.signatures(w, held):
            return read
    return known


def is_only_of_its_type(w: World, unit: Unit, owner: Outside, name: str) -> bool:
    """Whether it is a library's constant whose type is written in place, and which the project does not imitate."""
    if owner.is_instance:
        return False
    match owner.declaration or declarations.named(w, unit, owner.name, owner.steps, Want.VALUE):
        case (Ref(symbol=constant),) if constant.kind == Kind.VARIABLE and constant.flags & Flag.CONSTANT:
            written = constant.definition.type
            if type(written) is Typed and type(written.name) is Defined:
                shape, names = constant.unit.symbol(written.name.definition), (constant.name, owner.name.split(".")[-1])
                is_taken = any(w.publishers(shared_key(VALUES_AS_TYPES, each)) for each in names)
                return not is_taken and not libraries.is_imitated(w, shape, name)
    return False


def lacks_member(w: World, unit: Unit, owner: Value, name: str, want: int) -> bool:
    """Whether a value has a library's type that was read whole, and to which nothing gives this member."""
    if type(owner) is Outside:
        if not (owner.is_instance and owner.declaration) or w.hooks_for(unit, owner.name):
            return False
        is_added = bool(standard_names.of_outside(w, unit, owner, name, want))
        return not is_added and all(lacks_member(w, unit, each, name, want) for each in owner.declaration)
    if type(owner) is not Instance or not owner.cls.unit.is_library:
        return False
    line = hierarchy.ancestors(w, owner.cls)
    if not all(type(each) is Instance and each.cls.unit.is_library for each in line):
        return False
    names = filter(None, (name, unit.rules.missing_member))
    is_declared = any(members.declared(w, owner.cls, each, want, False) for each in names)
    return not is_declared and not added_by_project(w, unit, line, name, want)
