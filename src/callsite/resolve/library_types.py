"""Which members a library's type is proved to lack, and which the project adds to it."""

from __future__ import annotations

from callsite.resolve import hierarchy, members, standard_names
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Instance, Outside, Value, Values, merge


def added_by_project(w: World, unit: Unit, line: Values, name: str, want: int) -> Values:
    """The members that the project's augmentations give to a library's class or to one of its ancestors."""
    if not unit.rules.expando_members:
        return ()
    names = [each.cls.outside_name for each in line if type(each) is Instance and each.cls.unit.is_library]
    return merge([standard_names.of_outside(w, unit, Outside(each, is_instance=True), name, want) for each in names])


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
