"""What code in any file assigns to a variable, a field or a function that it does not define.

A set of values is closed only with these. Files publish their writes by name, so a reader opens no other file.
A write is itself inferred without regard to other writes, which would draw the whole program into each answer.
"""

from __future__ import annotations

from collections.abc import Callable

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, WRITES_BY_NAME, WRITES_BY_OWNER, module_name, shared_key
from callsite.facts.locating import InFile
from callsite.resolve import evaluation, generics, hierarchy, members, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Instance,
    Module,
    Outside,
    Ref,
    Value,
    Values,
    has_definition,
    is_ours,
    is_vague,
    merge,
)

MAX_WRITING_FILES = 24
"""A name that more files assign is not followed, and may hold anything."""


def _writes(w: World, unit: Unit, namespace: str, name: str) -> list[Symbol] | None:
    """The writes that are published under a name, or None if they are too many."""
    key = shared_key(namespace, name)
    count = len(w.publishers(key))
    if count > MAX_WRITING_FILES:
        return None
    return w.published(key, unit.language.family) if count else []


def _targets(w: World, write: Symbol) -> Values:
    """The definitions that a write names. For one that names no member, the values that it writes on."""
    return w.memo.get((write, "targets"), _apart, w, _find_targets, write)


def _apart(w: World, infer: Callable[..., Values], *arguments: object) -> Values:
    values = w.memo.apart(infer, w, *arguments)
    return UNKNOWNS if values is None else values


def _find_targets(w: World, write: Symbol) -> Values:
    target = write.definition.target or x.ANYTHING
    if write.kind in (Kind.COMPUTED_ASSIGNMENT, Kind.COPY):
        return evaluation.evaluate(w, write.unit, target)
    return scopes.named(w, write.unit, target, scopes.Want.VALUE)


def _assigned(w: World, write: Symbol, name: str) -> Values:
    """What a write leaves in the member of this name."""
    return w.memo.get(
        (write, "assigns", name if write.kind == Kind.COPY else ""), _apart, w, _find_assigned, write, name
    )


def _find_assigned(w: World, write: Symbol, name: str) -> Values:
    values = evaluation.held_by(w, write)
    if write.kind == Kind.COPY:
        found = members.of_values(w, write.unit, values, name, scopes.Want.VALUE)
        values = evaluation.values_of(w, tuple(each for each in found if each is not MISSING))
    return generics.detached(values)


def _is_same_member(w: World, written: Value, member: Symbol) -> bool:
    """An instance has one member of a name, whichever of its classes declares it."""
    if type(written) is not Ref:
        return False
    one, other = written.symbol.parent, member.parent
    return written.symbol is member or (one.is_class and other.is_class and _are_related(w, one, other))


def _are_related(w: World, one: Symbol, other: Symbol) -> bool:
    return bool(hierarchy.as_ancestor(w, Instance(one), other) or hierarchy.as_ancestor(w, Instance(other), one))


def with_assigned(w: World, found: Ref, held: Values) -> Values:
    """What a variable or a field holds by its own code, and what other code puts there."""
    if w.memo.is_apart:
        return held
    owner = _owner_of(found)
    assigned = w.memo.get((found.symbol, "assigned", owner), _all_assigned, w, found.symbol, owner)
    return merge([held, assigned]) if assigned else held


def _owner_of(found: Ref) -> Symbol:
    """The class or the module through which a member was reached."""
    receiver = found.receiver.instance if type(found.receiver) is Class else found.receiver
    return receiver.cls if type(receiver) is Instance else found.symbol.parent


def _all_assigned(w: World, symbol: Symbol, owner: Symbol) -> Values:
    by_name = _assigned_by_name(w, symbol)
    return merge([by_name, _assigned_on_owner(w, symbol, owner)]) if symbol.unit.rules.assignable_members else by_name


def _assigned_by_name(w: World, symbol: Symbol) -> Values:
    writes = _writes(w, symbol.unit, WRITES_BY_NAME, symbol.name)
    if not writes:
        return UNKNOWNS if writes is None else ()
    # Inside a cycle, asking for this a second time would double the work at each field on the way.
    held = _apart(w, evaluation.held_by, symbol)
    containers = {each.cls for each in held if type(each) is Instance and each.cls.unit.is_stub}
    groups: list[Values] = []
    for write in writes:
        if write.kind == Kind.ADDITION and not containers:
            continue
        targets = _targets(w, write)
        if any(_is_same_member(w, each, symbol) for each in targets):
            values = _assigned(w, write, symbol.name)
            if write.kind == Kind.ADDITION:
                values = tuple(each for each in values if type(each) is Instance and each.cls in containers)
            groups.append(values)
        elif write.kind == Kind.ASSIGNMENT and symbol.kind == Kind.FIELD and any(map(is_vague, targets)):
            values = _assigned(w, write, symbol.name)
            if any(map(is_ours, values)) or has_definition(values) or not _is_declared_standard(symbol, held):
                groups.append(_perhaps_assigned(values, held))
    return merge(groups)


def _is_declared_standard(field: Symbol, held: Values) -> bool:
    """Whether a field keeps a parameter that declares a standard class. That type outweighs a vague write too."""
    if not all(type(each) is Instance and each.cls.unit.is_stub for each in held):
        return False
    unit, value = field.unit, field.definition.value
    for option in value.options if type(value) is x.Union else (value,):
        if type(option) is x.Local and type(given := unit.slots[option.slot]) is x.ParameterValue:
            return unit.definitions[given.function].parameters[given.position].type is not None
    return False


def _perhaps_assigned(values: Values, held: Values) -> Values:
    """What follows from a write on an object of no known type. An open site is listed by its name, which finds
    the methods of any class, but not a function that a field holds."""
    others = [each for each in values if each not in held]
    return (*(each for each in others if type(each) is Ref), UNKNOWN) if others else ()


def _assigned_on_owner(w: World, member: Symbol, owner: Symbol) -> Values:
    """What is assigned to a member by code that does not spell its name."""
    writes = w.memo.get((owner, "written on"), _written_on, w, owner)
    if not writes:
        return ()
    writes = tuple(write for write in writes if write is None or _may_name(write, member.name))
    if member.is_function:  # a table of settings is no reason to doubt every method
        assigned = merge([_assigned(w, write, member.name) for write in writes if write and _may_replace(write)])
        return tuple(each for each in assigned if type(each) is Ref and each.symbol is not member)
    return merge([_assigned(w, write, member.name) if write else UNKNOWNS for write in writes])


def may_be_replaced(w: World, found: Value) -> bool:
    """Whether code assigns a value that is not followed by a computed name, which may be that of this function."""
    if type(found) is not Ref or not found.symbol.is_function or not found.symbol.is_in_graph or w.memo.is_apart:
        return False
    owner, name = _owner_of(found), found.symbol.name
    return any(
        write is not None
        and write.kind == Kind.COMPUTED_ASSIGNMENT
        and _may_name(write, name)
        and any(_may_take_its_place(write, value) for value in _assigned(w, write, name))
        for write in w.memo.get((owner, "written on"), _written_on, w, owner)
    )


def _may_take_its_place(write: Symbol, value: Value) -> bool:
    """A subscript that fills a table does so only with a function, or with anything if it is on a prototype."""
    if _may_replace(write):
        return is_vague(value)
    is_function = type(value) is Ref and value.symbol.is_function
    return is_function or (is_vague(value) and type(write.definition.target) is x.Typed)


def copied_parameters(w: World, method: Symbol) -> Values:
    """The parameters whose members a method copies onto an instance of its class."""
    owner = method.parent
    writes = w.memo.get((owner, "written on"), _written_on, w, owner) if owner.is_class else ()
    sources = [_copied(w, write) for write in writes if write is not None and write.kind == Kind.COPY]
    return tuple(each for each in merge(sources) if type(each) is CallerArgument and each.function is method)


def _copied(w: World, write: Symbol) -> Values:
    """The objects that a copy takes its members from, with those that are spread into them."""
    sources = _apart(w, evaluation.held_by, write)
    literals = [each.cls for each in sources if type(each) is Instance]
    spreads = [_apart(w, evaluation.evaluate, cls.unit, each) for cls in literals for each in cls.definition.spreads]
    return merge([sources, *spreads])


def _may_name(write: Symbol, name: str) -> bool:
    """Whether a name fits the parts that a write spells of the one that it computes."""
    start, hole, rest = write.name.partition(HOLE)
    return not hole or (name.startswith(start) and name.endswith(rest.rpartition(HOLE)[2]))


def _may_replace(write: Symbol) -> bool:
    """Where any subscript writes a member, one with a computed key nearly always fills a table."""
    return write.kind == Kind.COPY or not write.unit.rules.keys_are_members


def _written_on(w: World, owner: Symbol) -> tuple[Symbol | None, ...]:
    """The writes on a class's instances or on a module that spell no member. None stands for too many to follow."""
    if owner.is_class:
        classes = [each.cls for each in hierarchy.ancestors(w, owner) if type(each) is Instance]
        names = [cls.definition.qualified_name.rpartition(".")[2] for cls in classes if not cls.unit.is_stub]
    else:
        names = [module_name(owner.unit.path)] if owner.kind == Kind.MODULE else []
    groups = [_writes(w, owner.unit, WRITES_BY_OWNER, name) for name in dict.fromkeys(names)]
    if None in groups:
        return (None,)
    writes = dict.fromkeys(write for group in groups for write in group or ())
    return tuple(write for write in writes if any(_may_be(w, each, owner) for each in _targets(w, write)))


def _may_be(w: World, value: Value, owner: Symbol) -> bool:
    if type(value) is Module:
        return owner.kind == Kind.MODULE and value.location == InFile(owner.unit.path)
    instance = value.instance if type(value) is Class else value
    return type(instance) is Instance and owner.is_class and _are_related(w, instance.cls, owner)


def on_library_member(w: World, member: Symbol) -> Values:
    """What the project assigns to a library's field, under whichever name it knows the field's owner."""
    if w.memo.is_apart or not member.unit.rules.assignable_members:
        return ()
    writes = _writes(w, member.unit, WRITES_BY_NAME, member.name)
    if writes is None:
        return UNKNOWNS
    assigned = merge([
        _assigned(w, write, member.name)
        for write in writes
        if write.kind == Kind.ASSIGNMENT and any(_names(each, member) for each in _targets(w, write))
    ])  # fmt: skip
    # As for the project's own fields, a declared type outweighs a vague write.
    return assigned if member.definition.type is None else tuple(filter(is_ours, assigned))


def _names(target: Value, member: Symbol) -> bool:
    declared = target.declaration if type(target) is Outside else (target,)
    return any(type(each) is Ref and each.symbol is member for each in declared)


def on_outside(w: World, unit: Unit, name: str, named: Values, *, is_bare: bool = False) -> Values:
    """What the project assigns to a member of a library's module or object, which `named` holds.

    A name that `is_bare` is the file's own import. An object that a model has filled is a value, and no such member.
    """
    wanted = {each.name for each in named if type(each) is Outside and not (each.is_instance and each.arguments)}
    writes = [] if w.memo.is_apart or not wanted else _writes(w, unit, WRITES_BY_NAME, name)
    if writes is None:
        return UNKNOWNS
    return merge([
        _assigned(w, write, name)
        for write in writes
        if write.kind == Kind.ASSIGNMENT
        and any(type(each) is Outside and each.name in wanted for each in _targets(w, write))
        and not (is_bare and _is_on_other_module(w, write, unit))
    ])  # fmt: skip


def _is_on_other_module(w: World, write: Symbol, unit: Unit) -> bool:
    """Whether it replaces only what another file of the project has imported."""
    target = write.definition.target
    owners = _apart(w, evaluation.evaluate, write.unit, target.owner) if type(target) is x.Member else ()
    return bool(owners) and all(type(each) is Module and each.location != InFile(unit.path) for each in owners)


def replacements(w: World, unit: Unit, callee: Expr, named: Values) -> Values:
    """What may run in the place of the functions, the classes or the outside names that a callee binds to."""
    if type(callee) is x.Local:
        callee = unit.slots[callee.slot]
    if w.memo.is_apart or not unit.rules.assignable_members or not (type(callee) is x.Name or type(callee) is x.Member):
        return ()
    # Where exports are listed, they are copies, and a write to one leaves the name that it was copied from alone.
    is_by_name_only = type(callee) is x.Name and unit.rules.explicit_exports
    is_assigned = bool(w.publishers(shared_key(WRITES_BY_NAME, callee.name)))
    groups: list[Values] = []
    for found in named:
        if type(found) is Ref and (found.symbol.is_function or found.symbol.is_class or found.symbol.unit.is_stub):
            if is_assigned:
                key = found.symbol, "replaced", callee.name, is_by_name_only
                groups.append(w.memo.get(key, _replacing, w, found.symbol, callee.name, is_by_name_only))
            if not is_by_name_only and found.symbol.is_in_graph:
                groups.append(_assigned_on_owner(w, found.symbol, _owner_of(found)))
    if is_assigned and not has_definition(named):
        groups.append(on_outside(w, unit, callee.name, named, is_bare=type(callee) is x.Name))
    return merge(groups)


def _replacing(w: World, function: Symbol, name: str, is_by_name_only: bool) -> Values:
    writes = _writes(w, function.unit, WRITES_BY_NAME, name)
    if writes is None:
        return UNKNOWNS
    values = merge([
        _assigned(w, write, name)
        for write in writes
        if write.kind == Kind.ASSIGNMENT
        and not (is_by_name_only and type(write.definition.target) is x.Member)
        and any(_is_same_member(w, each, function) for each in _targets(w, write))
    ])  # fmt: skip
    return tuple(each for each in values if type(each) is not Ref or each.symbol is not function)
