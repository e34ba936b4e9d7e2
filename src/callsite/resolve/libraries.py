"""When a member of a library's value may be one of the project's after all."""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import LOOSENED_TYPES, MEMBERS, PROTOCOL_METHODS, shared_key, subclass_namespace
from callsite.resolve import hierarchy, spelling, standard_names
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Value, Values

MAX_DECLARING_FILES = 24
"""If more files declare a member of a name, one of them is taken to derive from a library's class."""
MAX_SEARCHED_FILES = 400
"""The same for a class that was read, whose subclasses can be told from the rest."""


def is_member_name_of_ours(w: World, name: str) -> bool:
    return bool(w.publishers(shared_key(MEMBERS, name)))


def may_be_overridden(w: World, unit: Unit, receiver: Value, cls: Symbol, name: str) -> bool:
    """Whether a value of a library's class may be of a class of the project that has its own member of this name."""
    if type(receiver) is Class and receiver.is_named:
        return False
    if cls.unit.rules.structural_interfaces:
        return False  # a struct has no subclasses, and `strategies.library_interfaces` speaks for an interface
    if not is_member_name_of_ours(w, name):
        return False
    if w.memo.get((cls, name, "overriders"), _overriders, w, cls, name):
        return True
    rules = cls.unit.rules
    return cls.kind == Kind.CLASS and rules.protocols and rules.keys_are_members and is_imitated(w, cls, name)


def may_intercept(w: World, cls: Symbol, name: str) -> bool:
    """Whether a library's class may answer for a member that it declares with one of the project's.

    The standard library's stubs declare the interceptor only to say that a class has members of any name.
    """
    interceptor = cls.unit.rules.intercepting_member
    if interceptor is None or cls.unit.is_bundled or name.endswith("__") or not is_member_name_of_ours(w, name):
        return False
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    return any(each.unit.is_library and not each.unit.is_bundled and w.own_members(each, interceptor) for each in line)


def is_imitated(w: World, cls: Symbol, name: str) -> bool:
    """Whether a class or an object of the project has this member, and all the others that a library's type demands."""
    return bool(w.memo.get((cls, name, "imitators"), _imitators, w, cls, name))


def _imitators(w: World, cls: Symbol, name: str) -> tuple[Symbol, ...]:
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance and each.cls.unit.is_library]
    required = [
        each.name
        for ancestor in line
        for each in w.all_own_members(ancestor)
        if each.definition.is_symbol
        and not each.definition.is_optional
        and not each.flags & (Flag.STATIC | Flag.CONSTRUCTOR)
    ]
    having = w.published(shared_key(MEMBERS, name), cls.unit.language.family)
    return next(((each,) for each in having if _has_members(w, each, required)), ())


def _overriders(w: World, base: Symbol, name: str) -> tuple[Symbol | None, ...]:
    """The project's classes whose member may be reached through a library's type. None stands for too many to tell."""
    key = shared_key(MEMBERS, name)
    if len(w.publishers(key)) > MAX_SEARCHED_FILES:
        return (None,)
    required = _required_by_shape(w, base)
    for cls in w.published(key, base.unit.language.family):
        for part in hierarchy.extended(w, cls) if cls.definition.extended else [cls]:
            if _may_derive(w, part, base) or (required is not None and _may_meet(w, part, base, required)):
                return (cls,)
    return ()


def _may_derive(w: World, cls: Symbol, base: Symbol) -> bool:
    """A mixin counts too, if a subclass joins it to the base."""
    family = (Instance(cls), *(() if cls.unit.rules.static_types else hierarchy.subclasses(w, cls)))
    return any(hierarchy.as_library_ancestor(w, each, base) is not None for each in family)


def _required_by_shape(w: World, cls: Symbol) -> list[str] | None:
    """The members that a class must have to meet a library's protocol. None if it must derive from it instead."""
    members = [each for each in w.all_own_members(cls) if not each.definition.is_optional]
    is_protocol = any(
        each.definition.index in cls.unit.published.get(shared_key(PROTOCOL_METHODS, each.name), ()) for each in members
    )
    if not is_protocol and not (cls.kind == Kind.INTERFACE and cls.unit.rules.protocols):
        return None
    if not cls.unit.rules.keys_are_members:
        return [each.name for each in members if each.is_function and each.definition.is_symbol]
    if w.publishers(shared_key(LOOSENED_TYPES, cls.definition.qualified_name.rpartition(".")[2])):
        return []
    return [each.name for each in members if each.definition.is_symbol]


def _may_meet(w: World, cls: Symbol, protocol: Symbol, required: list[str]) -> bool:
    """An object may get the rest from a spread, or be a part of the protocol that a library fills up."""
    if _has_members(w, cls, required):
        return True
    if not cls.unit.rules.keys_are_members:
        return False
    has_more = cls.definition.spreads or cls.flags & Flag.OPEN or not hierarchy.is_fully_known(w, cls)
    return bool(has_more) or _has_members(w, protocol, w.member_names(cls))


def _has_members(w: World, cls: Symbol, names: list[str]) -> bool:
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    return all(any(w.own_members(each, name) for each in line) for name in names)


def may_hide_member(w: World, unit: Unit, owner: Outside, name: str) -> bool:
    """Whether `owner.name` may be a member of that name which a class of the project has."""
    is_proxy = unit.rules.library_proxies and _may_be_proxy(unit, owner)
    if not (is_proxy or owner.is_declared) or not w.publishers(shared_key(MEMBERS, name)):
        return False
    return is_proxy or bool(w.memo.get((unit.language, owner.name, name, "derived"), _derived, w, unit, owner, name))


def may_forward_member(w: World, unit: Unit, ancestors: Values, name: str) -> bool:
    """Whether a class derives from a library's proxy, which may pass this member on to another of the project's."""
    if unit.rules.library_proxies and any(
        type(each) is Outside and spelling.suggests_a_proxy(each.name) for each in ancestors
    ):
        return bool(w.publishers(shared_key(MEMBERS, name)))
    return False


def subclass_may_add(w: World, unit: Unit, cls: Symbol, name: str) -> bool:
    """Whether a member that a standard class does not declare is one that a subclass in the project has."""
    if not cls.unit.is_stub or unit.rules.static_types or not w.publishers(shared_key(MEMBERS, name)):
        return False
    return bool(w.memo.get((cls, name, "added"), _adding_subclasses, w, unit, cls, name))


def _adding_subclasses(w: World, unit: Unit, base: Symbol, name: str) -> tuple[Symbol | None, ...]:
    """None stands for too many to tell."""
    key = shared_key(MEMBERS, name)
    if len(w.publishers(key)) > MAX_DECLARING_FILES:
        return (None,)
    classes = w.published(key, unit.language.family)
    return tuple(cls for cls in classes if cls.definition.bases and hierarchy.as_ancestor(w, Instance(cls), base))


def _may_be_proxy(unit: Unit, owner: Outside) -> bool:
    """Whether it was given something of the project, or is an object that a library keeps for its users' use."""
    if owner.is_instance:
        return owner.carries or spelling.suggests_a_proxy(owner.name)
    rules = unit.rules
    if rules.outside_results_stay_outside or not owner.steps:
        return False
    is_standard = owner.name.partition(".")[0] in rules.standard_modules
    return not is_standard and not spelling.suggests_a_class(owner.name.rpartition(".")[2])


def _derived(w: World, unit: Unit, base: Outside, name: str) -> tuple[Symbol | None, ...]:
    """The classes with a member of this name that may derive from a library's. None stands for too many to tell."""
    if _is_common_to_all(w, unit, name) and not _is_named_as_a_base(w, base):
        return ()
    key = shared_key(MEMBERS, name)
    if len(w.publishers(key)) > MAX_DECLARING_FILES:
        return (None,)
    library = _library_of(unit, base.name)
    return tuple(
        cls
        for cls in w.published(key, unit.language.family)
        if _may_override(w, cls, name) and any(_library_of(unit, each) == library for each in _unread_ancestors(w, cls))
    )


def _is_common_to_all(w: World, unit: Unit, name: str) -> bool:
    """Whether it is a member of the root class. Its overrides are stored, and any library may call them."""
    root = standard_names.class_named(w, unit, unit.rules.root_class) if unit.rules.nominal_types else None
    return root is not None and bool(w.own_members(root, name))


def _is_named_as_a_base(w: World, base: Outside) -> bool:
    return bool(w.publishers(shared_key(subclass_namespace(base.name.rpartition(".")[2]), "*")))


def _may_override(w: World, cls: Symbol, name: str) -> bool:
    """Where a compiler checks classes, a private or a static member takes no part in dispatch."""
    if not cls.unit.rules.nominal_types:
        return True
    return any(not member.flags & (Flag.PRIVATE | Flag.STATIC) for member in w.own_members(cls, name))


def _library_of(unit: Unit, outside_name: str) -> str:
    """Packages whose names start alike derive from each other's classes."""
    return unit.language.locator.package(outside_name).partition(".")[0]


def _unread_ancestors(w: World, cls: Symbol) -> list[str]:
    """Their own bases are not known, so each may derive from any class of its library."""
    lines = [
        hierarchy.ancestors(w, each) for each in (hierarchy.extended(w, cls) if cls.definition.extended else [cls])
    ]
    return [each.name for line in lines for each in line if type(each) is Outside]


def is_read_whole(w: World, cls: Symbol) -> bool:
    """Whether every ancestor of a class was read, and none has a metaclass, which may change what it declares."""
    for ancestor in hierarchy.ancestors(w, cls):
        if type(ancestor) is Outside and ancestor.declaration:
            if not all(type(each) is Instance and _is_plain_class(w, each.cls) for each in ancestor.declaration):
                return False
        elif type(ancestor) is not Instance or ancestor.cls.flags & Flag.OPEN:
            return False
    return True


def _is_plain_class(w: World, cls: Symbol) -> bool:
    return all(type(each) is Instance and not each.cls.flags & Flag.OPEN for each in hierarchy.ancestors(w, cls))


def may_be_descriptor(value: Value, *, is_assigned: bool) -> bool:
    """Whether a class attribute's value may answer for it with something else, as a foreign key does."""
    return type(value) is Outside and value.is_instance and (is_assigned or value.carries)
