"""What variables, fields and properties hold, and what a decorator leaves in a function's place."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.resolve import (
    calls,
    evaluation,
    generics,
    hierarchy,
    libraries,
    library_inference,
    library_types,
    members,
    modelled,
    overloads,
    scopes,
    writes,
)
from callsite.resolve.strategies import computed_types, mapped_types
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    MISSING,
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Filled,
    Instance,
    Outside,
    Ref,
    Unknown,
    Value,
    Values,
    is_closed,
    is_ours,
    is_plain,
    is_vague,
    merge,
)


def held_by(w: World, symbol: Symbol) -> Values:
    definition, unit = symbol.definition, symbol.unit
    if symbol.flags & Flag.SETTER:
        return ()
    if definition.type is not None:
        declared = evaluation.evaluate(w, unit, definition.type)
        if symbol.flags & Flag.CONSTANT and definition.value is not None and calls.signatures(w, declared):
            return assigned_or_declared(w, evaluation.evaluate(w, unit, definition.value), declared)
        if definition.value is None or symbol.kind == Kind.PROPERTY:
            return declared
        if not any(map(_holds_functions, declared)):
            return declared if unit.rules.static_types else _with_own_classes(w, symbol, declared)
        # A function type does not say what runs, but what is stored may.
        stored = evaluation.evaluate(w, unit, definition.value)
        return merge([declared, _kept(tuple(each for each in stored if type(each) is not Unknown))])
    values = evaluation.evaluate(w, unit, definition.value or x.ANYTHING)
    if symbol.kind == Kind.FIELD and symbol.parent.is_class and not unit.rules.static_types:
        values = _with_inherited(w, symbol, values)
    if unit.is_library:  # its callers are not summarised
        values = generics.substitute(values, dict.fromkeys(_parameters_in(values), UNKNOWNS))
    # What is only ever null here is set by code that we do not see.
    return _kept(values) or UNKNOWNS


def _parameters_in(values: Values) -> list[Value]:
    return [free for free in generics.free_variables(values) if type(free) is CallerArgument]


def _with_own_classes(w: World, symbol: Symbol, declared: Values) -> Values:
    """A library's type may be met by a class of the project that does not inherit from it."""
    if any(map(is_ours, declared)) or all(map(is_vague, declared)):
        return declared
    stored = evaluation.evaluate(w, symbol.unit, symbol.definition.value or x.NOTHING)
    return merge([declared, tuple(filter(is_ours, stored))])


def _holds_functions(value: Value) -> bool:
    if type(value) is Instance and value.cls.unit.is_stub:
        return any(_holds_functions(inner) for argument in value.arguments for inner in argument)
    return type(value) is Ref


def _kept(values: Values) -> Values:
    if any(value.has_free_variables for value in values):
        kept: Filled = {
            free: (CallerArgument(free.function, free.position, kept=True),)
            for free in generics.free_variables(values)
            if type(free) is CallerArgument
        }
        values = generics.substitute(values, kept)
    return values


def _with_inherited(w: World, field: Symbol, values: Values) -> Values:
    """An instance has one attribute of a name, whichever class's methods assign it."""
    if not field.parent.definition.bases:
        return values
    for found in members.declared(w, field.parent, field.name, scopes.Want.VALUE, False, 1):
        if type(found) is Ref and found.symbol.kind == Kind.FIELD:
            inherited = generics.substitute(evaluation.held_by(w, found.symbol), dict(found.bindings))
            if found.symbol.definition.type is not None:
                values = assigned_or_declared(w, values, inherited)
            elif (field.flags | found.symbol.flags) & Flag.ON_INSTANCE and inherited != UNKNOWNS:
                values = merge([values, inherited])
    return values


def assigned_or_declared(w: World, assigned: Values, declared: Values) -> Values:
    """What was assigned says more than a declared type, unless it is vague or the declared type has its arguments."""
    if not assigned or any(map(is_vague, assigned)):
        return assigned if assigned and declared == UNKNOWNS else declared
    generic = [each for each in declared if type(each) is Instance and each.arguments]
    return merge([
        next(((each,) for each in generic if _only_names(w, value, each)), (value,)) for value in assigned
    ])  # fmt: skip


def _only_names(w: World, value: Value, declared: Instance) -> bool:
    is_plain = type(value) is Instance and (value.cls is declared.cls or value.cls.unit.is_stub)
    return is_plain and hierarchy.distance(w, value, declared) is not None


def read(w: World, found: Ref) -> Values:
    """The value of a variable, or of a field or property through the receiver that it was reached by."""
    symbol, receiver = found.symbol, found.receiver
    values = evaluation.held_by(w, symbol)
    if receiver is None:
        return _with_assigned(w, found, values)
    if symbol.unit.is_library and library_inference.depends_on_override(w, found):
        return UNKNOWNS
    rules = symbol.unit.rules
    if symbol.kind == Kind.PROPERTY and type(receiver) is Class and rules.descriptor_member:
        return values if symbol.flags & Flag.STATIC else UNKNOWNS
    if symbol.kind == Kind.FIELD and (answer := modelled.attribute(w, found, values)) is not None:
        return answer
    is_attribute = symbol.kind == Kind.FIELD and not rules.static_types
    is_class_attribute = is_attribute and not symbol.flags & Flag.ON_INSTANCE
    if symbol.definition.type is None and not rules.static_types:
        values = _with_overrides(w, symbol, receiver, values)
    if any(value.has_free_variables for value in values):
        values = generics.substitute(values, calls.bindings_of(found))
    if is_class_attribute and rules.descriptor_member:
        is_assigned = symbol.definition.value not in (None, x.NOTHING)
        values = merge([
            _of_class_attribute(w, symbol, value, receiver, is_assigned=is_assigned) for value in values
        ])  # fmt: skip
    return _with_assigned(w, found, values)


def _of_class_attribute(w: World, field: Symbol, value: Value, receiver: Value, *, is_assigned: bool) -> Values:
    """A library's object may be a descriptor, or a mark that a base of the class replaces with something else."""
    unit = field.unit
    declared = value.declaration if type(value) is Outside and value.is_instance else (value,)
    objects = [each for each in declared if type(each) is Instance and each.cls.unit.is_library]
    if objects and len(objects) == len(declared):
        name = unit.rules.descriptor_member or ""
        if all(members.declared(w, each.cls, name, scopes.Want.CALLEE, False) for each in objects):
            return merge([_through_descriptor(w, unit, each, receiver) for each in objects])
        is_read = all(libraries.is_read_whole(w, each.cls) for each in objects)
        if is_read and (field.definition.type is not None or libraries.is_read_whole(w, field.parent)):
            return (value,)
        if type(value) is Instance and is_assigned:
            return UNKNOWNS
    if libraries.may_be_descriptor(value, is_assigned=is_assigned):
        return UNKNOWNS
    return _through_descriptor(w, unit, value, receiver)


def _with_assigned(w: World, found: Ref, values: Values) -> Values:
    """A function type does not say what runs, and where nothing checks types, a write may go against any other."""
    symbol = found.symbol
    if symbol.unit.is_library:
        return merge([values, writes.on_library_member(w, symbol)])
    if symbol.unit.is_stub:
        return values
    if symbol.kind == Kind.PROPERTY:
        # It may give back what was assigned to it, as a cached one does.
        return _with_other_classes(w, found, values) if symbol.unit.rules.descriptor_member else values
    if symbol.definition.type is None:
        return writes.with_assigned(w, found, values)
    if any(map(_holds_functions, values)):
        return merge([values, tuple(filter(_holds_functions, writes.with_assigned(w, found, ())))])
    return values if symbol.unit.rules.static_types else _with_other_classes(w, found, values)


def _with_other_classes(w: World, found: Ref, values: Values) -> Values:
    """The values of a member, with the instances of unrelated classes that code assigns to it."""
    if not any(map(is_ours, values)):
        return values
    assigned = filter(is_ours, writes.with_assigned(w, found, ()))
    return merge([values, tuple(each for each in assigned if overloads.takes(w, each, values) is False)])


def _with_overrides(w: World, field: Symbol, receiver: Value, values: Values) -> Values:
    """A class's methods run on instances of its subclasses, which may set an attribute to something else."""
    instance = receiver.instance if type(receiver) is Class and not receiver.is_named else receiver
    if type(instance) is not Instance or instance.cls.unit.is_stub:
        return values
    if all(map(is_plain, values)):
        return values  # a number or a string stays one
    if not (instance.is_self and field.kind == Kind.FIELD) and not is_closed(values):
        return values
    return w.memo.get((instance.cls, field), _overriding, w, instance.cls, field)


def _overriding(w: World, cls: Symbol, field: Symbol) -> Values:
    groups = [evaluation.held_by(w, field)]
    is_static = bool(field.flags & Flag.STATIC) and field.unit.rules.separate_statics
    for subclass in (Instance(cls), *hierarchy.subclasses(w, cls)):
        if type(subclass) is not Instance:
            groups.append(UNKNOWNS)
            continue
        found = members.declared(w, subclass.cls, field.name, scopes.Want.VALUE, is_static)
        others = [each.symbol for each in found if type(each) is Ref and subclass.cls is not cls]
        others += _assigned_by_mixins(w, subclass.cls, field)
        others = [other for other in others if other is not field]
        groups += [evaluation.held_by(w, other) if other.kind in DATA_KINDS else (other.ref,) for other in others]
    return merge(groups)


def _assigned_by_mixins(w: World, cls: Symbol, field: Symbol) -> list[Symbol]:
    """The namesakes of a field that the methods of a class's other bases assign on the same instance."""
    if len(cls.definition.bases) < 2:
        return []
    ancestors = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    namesakes = [member for each in ancestors for member in w.own_members(each, field.name)]
    return [
        each
        for each in namesakes
        if each.flags & Flag.ON_INSTANCE and not hierarchy.as_ancestor(w, Instance(field.parent), each.parent)
    ]


def _through_descriptor(w: World, unit: Unit, value: Value, receiver: Value) -> Values:
    if type(value) is Ref and value.symbol.is_function and value.receiver is None:
        return (Ref(value.symbol, receiver, value.bindings),)
    name = unit.rules.descriptor_member or ""
    if type(value) is Instance and members.declared(w, value.cls, name, scopes.Want.CALLEE, False):
        instance = () if type(receiver) is Class else (receiver,)
        return evaluation.invoke(w, unit, (value,), name, instance, UNKNOWNS) or UNKNOWNS
    return (value,)


def read_or_ask(w: World, unit: Unit, owners: Values, name: str) -> Values:
    """A member's value, from the class's catch-all method where it declares no such member."""
    if unit.rules.keys_are_members and Outside in map(type, owners):
        owners = mapped_types.behind_aliases(w, unit, owners)
    values = evaluation.member_values(w, unit, owners, name)
    asked = unit.rules.missing_member or ""
    if len(owners) > 1 and UNKNOWN in values and unit.rules.keys_are_members and unit.rules.static_types:
        having = [each for each in owners if not _lacks_member(w, unit, each, name)]
        values = merge([read_or_ask(w, unit, (owner,), name) for owner in having or owners])
        return tuple([each for each in values if each is not MISSING]) or values
    if values == UNKNOWNS and len(owners) == 1 and type(owner := owners[0]) is Instance:
        if not members.declared(w, owner.cls, name, scopes.Want.VALUE, False):
            if members.declared(w, owner.cls, asked, scopes.Want.CALLEE, False):
                key = computed_types.key(w, unit, name) if unit.rules.keys_are_members else UNKNOWNS
                answer = evaluation.invoke(w, unit, owners, asked, key)
                return answer if owner.cls.unit.rules.static_types else merge([answer, (UNKNOWN,)])
    return values


def _lacks_member(w: World, unit: Unit, owner: Value, name: str) -> bool:
    is_lacking = library_types.lacks_member(w, unit, owner, name, scopes.Want.VALUE)
    return is_lacking or mapped_types.lacks_member(w, unit, owner, name)


def replacement(w: World, function: Ref) -> Values:
    """The object that decorators put in a function's place. Empty if they leave it, or a wrapper that stands for it."""
    if function.symbol.unit.is_library:
        return ()
    values = w.memo.get((function.symbol, "decorated"), _decorated, w, function.symbol)
    if values and function.receiver is not None:
        return merge([_through_descriptor(w, function.symbol.unit, value, function.receiver) for value in values])
    return values


def _decorated(w: World, function: Symbol) -> Values:
    unit = function.unit
    replaced: Values = ()
    for decorator in reversed(function.definition.decorators):
        given = calls.Arguments.of(w, unit, replaced or (function.ref,))
        made = calls.result(w, evaluation.evaluate(w, unit, decorator), given)
        replaced = tuple(each for each in made if is_ours(each) or _holds(each, function)) or replaced
    return replaced


def _holds(made: Value, function: Symbol) -> bool:
    """Whether it is a framework's object in which the framework's model keeps the function."""
    return type(made) is Outside and (function.ref,) in made.arguments
