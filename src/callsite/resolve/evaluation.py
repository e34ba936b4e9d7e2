"""Evaluates an expression to the values that it may have."""

from __future__ import annotations

from typing import TypeAlias

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.expressions import Expr
from callsite.facts.locating import InNamespace
from callsite.resolve import (
    calls,
    declarations,
    fields,
    generics,
    hierarchy,
    inference,
    library_bases,
    library_results,
    library_types,
    members,
    modelled,
    modules,
    narrowing,
    repository_members,
    results,
    scopes,
    spelling,
    standard_names,
    writes,
)
from callsite.resolve.memo import MAX_EXPRESSION_NESTING, TooComplex
from callsite.resolve.strategies import arithmetic, computed_types, extension_functions, option_callbacks
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    FROM_CALLERS,
    MAX_VALUES,
    PERHAPS_OURS,
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Computed,
    Instance,
    Module,
    Outside,
    Ref,
    Super,
    TypeVariable,
    Value,
    Values,
    is_computed,
    is_ours,
    merge,
)

MAX_LIBRARY_OPTIONS = 300
"""How many named types of one union in a library are read."""

_Derived: TypeAlias = x.Refinement | x.Super | x.Past | x.LambdaReceiver | x.Expected | x.ComputedType
_Stated: TypeAlias = (
    x.Union | x.Unknown | x.Tuple | x.Written | x.Defined | x.Standard | x.First | x.Wanted | x.FirstDefined
    | x.Extended | x.Module | x.Namespace | x.Operation | _Derived
)  # fmt: skip


def evaluate(w: World, unit: Unit, expr: Expr) -> Values:
    """This runs for every expression, so it tries the commonest kinds first, and hands the rest on, group by group.

    Each group's parameter lists its kinds, so mypy fails on a kind that no group takes.
    """
    if type(expr) is x.Local:
        held = unit.slots[expr.slot]
        if type(held) is x.Name or type(held) is x.Self or type(held) is x.Literal or type(held) is x.Unknown:
            expr = held  # it is quicker to evaluate than to remember
        else:
            return w.memo.get((unit, expr.slot), evaluate, w, unit, held)
    if type(expr) is x.Name:
        return values_of(w, scopes.in_scope(w, unit, expr.scope, expr.name, scopes.Want.VALUE))
    if type(expr) is x.Self:
        return _self(w, unit, expr.cls)
    if type(expr) is x.Literal:
        return w.memo.get((unit.language, expr.class_name), _of_standard_class, w, unit, expr.class_name)
    entry = w.memo.current
    if entry.nesting >= MAX_EXPRESSION_NESTING:
        raise TooComplex
    entry.nesting += 1
    try:
        if type(expr) is x.Member:
            return _member(w, unit, expr)
        if type(expr) is x.Call:
            return calls.evaluate_call(w, unit, expr)
        if type(expr) is x.Typed:
            return _typed(w, unit, expr)
        if type(expr) is x.ParameterValue:
            return _parameter(w, unit, expr)
        return _stated(w, unit, expr)
    finally:
        entry.nesting -= 1


def _first_options(w: World, unit: Unit, union: x.Union) -> Values:
    """Each named type of a library's long union may be in a file of its own, so only the first of them are read."""
    named = [option for option in union.options if type(option) is x.Typed and type(option.name) is not x.Standard]
    skipped = set(named[MAX_LIBRARY_OPTIONS:])
    groups = [evaluate(w, unit, option) for option in union.options if option not in skipped]
    return merge([*groups, UNKNOWNS] if skipped else groups)


def _stated(w: World, unit: Unit, expr: _Stated) -> Values:
    if type(expr) is x.Union:
        if unit.is_library and len(expr.options) > MAX_LIBRARY_OPTIONS:
            return _first_options(w, unit, expr)
        return merge([evaluate(w, unit, option) for option in expr.options])
    if type(expr) is x.Unknown:
        return UNKNOWNS
    if type(expr) is x.Tuple:
        return tuple_of(w, unit, tuple([evaluate(w, unit, item) for item in expr.items]))
    if type(expr) is x.Written:
        return evaluate(w, unit, expr.value)
    if type(expr) is x.Defined or type(expr) is x.Standard or type(expr) is x.First or type(expr) is x.Wanted:
        return values_of(w, scopes.named(w, unit, expr, scopes.Want.VALUE))
    if type(expr) is x.FirstDefined:
        return evaluate(w, unit, scopes.first_defined(w, unit, expr.options, scopes.Want.VALUE)[0])
    if type(expr) is x.Extended:
        return extension_functions.read(w, unit, expr)
    if type(expr) is x.Module:
        return modules.module(w, unit, expr.specifier)
    if type(expr) is x.Namespace:
        return (Module(InNamespace(expr.name), unit),)
    return _operation(w, unit, expr)


def _operation(w: World, unit: Unit, expr: x.Operation | _Derived) -> Values:
    if type(expr) is x.Call or type(expr) is x.New:
        return calls.evaluate_call(w, unit, expr)
    if type(expr) is x.Item:
        return _item(w, unit, expr)
    if type(expr) is x.Index:
        return subscripted(w, unit, evaluate(w, unit, expr.owner), expr.key)
    if type(expr) is x.Element:
        return elements(w, unit, evaluate(w, unit, expr.owner))
    if type(expr) is x.Spread:
        return elements(w, unit, evaluate(w, unit, expr.operand))
    if type(expr) is x.Await:
        return awaited(w, unit, evaluate(w, unit, expr.operand))
    if type(expr) is x.ClassOf:
        return merge([_class_of(value) for value in evaluate(w, unit, expr.instance)])
    if type(expr) is x.Operator:
        operands = evaluate(w, unit, expr.operand)
        return merge([
            arithmetic.result(w, unit, operand, expr.right)
            or _operated(w, unit, operand, expr.name, expr.argument_count)
            for operand in operands
        ])  # fmt: skip
    return _derived(w, unit, expr)


def _derived(w: World, unit: Unit, expr: _Derived) -> Values:
    if type(expr) is x.Declared:
        return fields.assigned_or_declared(w, evaluate(w, unit, expr.value), evaluate(w, unit, expr.type))
    if type(expr) is x.Narrow:
        return narrowing.by_type(w, unit, expr)
    if type(expr) is x.Guard:
        return narrowing.by_predicate(w, unit, expr)
    if type(expr) is x.Tagged:
        return narrowing.by_tag(w, unit, expr)
    if type(expr) is x.IfBinds:
        return evaluate(w, unit, expr.then if _binds_as_asked(w, unit, expr) else expr.otherwise)
    if type(expr) is x.IfDefined:
        return evaluate(w, unit, chosen_branch(w, unit, expr))
    if type(expr) is x.Expected:
        return inference.expected_argument(w, unit, expr.call, expr.position)
    if type(expr) is x.Super:
        return tuple([Super(value) if type(value) is Instance else UNKNOWN for value in _self(w, unit, expr.cls)])
    if type(expr) is x.Past:
        return _past(w, unit, expr)
    if type(expr) is x.LambdaReceiver:
        return _lambda_receiver(w, unit, expr)
    return results.without_source(computed_types.evaluate(w, unit, expr))


def vague(value: Value) -> Values:
    """What is known of something derived from an unknown."""
    return (FROM_CALLERS,) if value is FROM_CALLERS or type(value) is CallerArgument else UNKNOWNS


# From definitions to values


def values_of(w: World, named: Values) -> Values:
    if len(named) != 1:
        return merge([_value_of(w, each) if type(each) is Ref else values_of(w, (each,)) for each in named])
    if type(only := named[0]) is Ref:
        return _value_of(w, only)
    return only.held if type(only) is Computed else named


def _value_of(w: World, found: Ref) -> Values:
    symbol = found.symbol
    if symbol.is_function:
        if symbol.kind == Kind.MACRO and symbol.flags & Flag.CONSTANT:
            return held_by(w, symbol)
        if type(found.receiver) is Outside and (read := modelled.attribute(w, found, (symbol.ref,))) is not None:
            return read
        return (symbol.definition.decorators and fields.replacement(w, found)) or (found,)
    if symbol.is_class:
        return (Class(Instance(symbol), is_named=True),)
    if symbol.kind in DATA_KINDS:
        return fields.read(w, found)
    return (TypeVariable(symbol),) if symbol.kind == Kind.TYPE_PARAMETER else (found,)


def held_by(w: World, symbol: Symbol) -> Values:
    """What a variable holds, a function returns, an alias stands for, or an extension extends."""
    return w.memo.get(symbol, _held_in_repository if symbol.unit.is_in_workspace else _held_by, w, symbol)


def _held_in_repository(w: World, symbol: Symbol) -> Values:
    values = _held_by(w, symbol)
    return merge([values, UNKNOWNS]) if repository_members.may_give_more(w, symbol) else values


def _held_by(w: World, symbol: Symbol) -> Values:
    definition, unit = symbol.definition, symbol.unit
    if symbol.kind in DATA_KINDS:
        return fields.held_by(w, symbol)
    if symbol.kind == Kind.TYPE_PARAMETER:
        return evaluate(w, unit, definition.default or x.ANYTHING)
    if symbol.kind == Kind.TYPE:
        return evaluate(w, unit, definition.target or x.NOTHING)
    values = evaluate(w, unit, definition.extended or definition.type or definition.value or x.NOTHING)
    if definition.type is not None and definition.value is not None and symbol.is_function:
        return modelled.declared_result(w, symbol, values) or results.with_source(symbol, values)
    return values


def member_values(w: World, unit: Unit, owners: Values, name: str) -> Values:
    return values_of(w, members.of_values(w, unit, owners, name, scopes.Want.VALUE))


def invoke(w: World, unit: Unit, owners: Values, name: str, *given: Values) -> Values:
    """The result of a method that the language calls by itself."""
    methods = values_of(w, members.of_values(w, unit, owners, name, scopes.Want.CALLEE))
    return calls.result(w, methods, calls.Arguments.of(w, unit, *given))


def instances(w: World, types: Values, arguments: tuple[Values, ...]) -> Values:
    """The values that have these types."""
    return merge([_instances(w, each, arguments) for each in types])


def _instances(w: World, named: Value, arguments: tuple[Values, ...]) -> Values:
    if type(named) is Class:
        instance = named.instance
        return (Instance(instance.cls, arguments) if arguments and type(instance) is Instance else instance,)
    if type(named) is Outside:
        carries = any(map(calls.may_be_ours, arguments))
        made = Outside(named.name, is_instance=True, carries=carries, is_declared=True, arguments=named.arguments)
        return (made.declared_as(named.declaration) if named.is_instance and named.declaration else made,)
    if type(named) is Ref and named.symbol.kind == Kind.TYPE:
        return generics.substitute(_expanded(w, named.symbol, arguments), dict(named.bindings))
    if type(named) is Ref and named.symbol.name.startswith("<"):
        return (named,)
    if type(named) is Module:
        return merge([_instances(w, each, arguments) for each in calls.called_module(w, named)])
    return (named,) if type(named) is TypeVariable else vague(named)


def _expanded(w: World, alias: Symbol, arguments: tuple[Values, ...]) -> Values:
    values = held_by(w, alias)
    variables: list[Value] = [TypeVariable(alias.unit.symbol(index)) for index in alias.definition.type_parameters]
    if not variables and arguments:
        variables = [free for free in dict.fromkeys(generics.free_variables(values)) if type(free) is TypeVariable]
    filled = dict(zip(variables, arguments, strict=False))
    for variable in variables[len(arguments) :]:
        filled[variable] = generics.fallback(w, variable, filled)
    return generics.substitute(values, filled)


def elements(w: World, unit: Unit, owners: Values) -> Values:
    groups: list[Values] = []
    for owner in owners:
        values: Values = (owner,)
        for step in unit.rules.iteration:
            values = invoke(w, unit, values, step)
        groups.append(values if unit.rules.iteration else UNKNOWNS)
    return merge(groups)


def tuple_of(w: World, unit: Unit, items: tuple[Values, ...]) -> Values:
    cls = standard_names.class_named(w, unit, unit.rules.tuple_class)
    if cls is None:
        return UNKNOWNS
    made = Instance(cls, (merge(list(items)),), items=items)
    return (made if made.nesting <= generics.MAX_NESTING else Instance(cls),)


def _picked(w: World, owner: Value, position: object) -> Values | None:
    if type(owner) is not Instance or type(position) is not int:
        return None
    items = owner.items
    if items is None and owner.cls.definition.bases and (owner.cls.unit.is_library or not owner.cls.unit.is_stub):
        items = next(
            (each.items for each in hierarchy.lineage(w, owner) if type(each) is Instance and each.items), None
        )
    return items[position] if items is not None and -len(items) <= position < len(items) else None


def _picked_from_declared(w: World, owner: Outside, position: object) -> Values:
    """An item of a library's type that is an alias of a tuple."""
    declared = owner.declaration if owner.is_instance else ()
    return merge([_picked(w, each, position) or () for each in declared])


# The kinds of expression that take more than a line


def _member(w: World, unit: Unit, expr: x.Member) -> Values:
    owners = evaluate(w, unit, expr.owner)
    read = fields.read_or_ask if unit.rules.missing_member else member_values
    values = read(w, unit, owners, expr.name)
    if len(values) > 1 and unit.rules.static_types and PERHAPS_OURS in values:
        values = library_types.as_declared(w, owners, values)
    if Outside not in map(type, values):
        return values
    assigned: Values = ()
    if unit.rules.assignable_members:
        assigned = writes.on_outside(w, unit, expr.name, values)
        if (known := modelled.read(w, unit, values)) != values:  # as a declared type would, it outweighs a vague write
            return merge([known, tuple(filter(is_ours, assigned))])
    return merge([*(declarations.read(w, each) if type(each) is Outside else (each,) for each in values), assigned])


def _typed(w: World, unit: Unit, expr: x.Typed) -> Values:
    arguments = tuple([evaluate(w, unit, argument) for argument in expr.arguments]) if expr.arguments else ()
    types = values_of(w, scopes.named(w, unit, expr.name, scopes.Want.TYPE))
    if arguments and unit.rules.keys_are_members and any(type(each) in (Ref, Outside) for each in types):
        # An alias may be given a key.
        arguments = tuple([
            computed_types.type_of(w, unit, written, {}) if type(written) in (x.Literal, x.Union) else values
            for written, values in zip(expr.arguments, arguments, strict=True)
        ])  # fmt: skip
    if Outside in map(type, types):
        return merge([_of_type(w, unit, each, arguments) for each in types])
    return instances(w, types, arguments)


def _of_type(w: World, unit: Unit, named: Value, arguments: tuple[Values, ...]) -> Values:
    """The values of a type that may be a library's, each with what the library declares of it."""
    made = _instances(w, modelled.with_type_arguments(w, unit, named, arguments) if arguments else named, arguments)
    if type(named) is not Outside or not (declared := declarations.of_type(w, unit, named, arguments)):
        return made
    if all(map(is_ours, declared)):  # an alias that stands for its argument
        return declared
    return tuple([each.declared_as(declared) if type(each) is Outside else each for each in made])


def _of_standard_class(w: World, unit: Unit, name: str) -> Values:
    return instances(w, values_of(w, standard_names.named(w, unit, name)), ())


def _item(w: World, unit: Unit, expr: x.Item) -> Values:
    groups = []
    for owner in computed_types.approximated(w, evaluate(w, unit, expr.owner)):
        if type(owner) is Outside and (items := _picked_from_declared(w, owner, expr.position)):
            groups.append(items)
            continue
        is_librarys = type(owner) is Outside and not owner.carries and unit.rules.outside_results_stay_outside
        picked = (owner,) if is_librarys else _picked(w, owner, expr.position)
        groups.append(elements(w, unit, (owner,)) if picked is None else picked)
    return merge(groups)


def subscripted(w: World, unit: Unit, owners: Values, key: Expr | int) -> Values:
    groups = []
    for owner in computed_types.approximated(w, owners):
        picked = _picked(w, owner, key)
        if picked is None and unit.rules.keys_are_members:
            picked = _keyed(w, unit, owner, key)
        elif picked is None and type(owner) is Class and owner.is_named and unit.rules.subscripted_classes:
            is_generic = type(owner.instance) is Instance and hierarchy.type_parameters(w, owner.instance.cls)
            if is_generic and not isinstance(key, int):  # `Box[Item]` written as a value
                given = instances(w, evaluate(w, unit, key), ())
                picked = tuple(Class(each, is_named=True) for each in _instances(w, owner, (given,)))
        elif type(owner) is Outside and unit.rules.subscripted_classes and not isinstance(key, int):
            picked = _with_type_argument(w, unit, owner, key)
        groups.append(invoke(w, unit, (owner,), unit.rules.indexing, UNKNOWNS) if picked is None else picked)
    return merge(groups)


def _with_type_argument(w: World, unit: Unit, owner: Outside, key: Expr) -> Values | None:
    """A framework's class that is given one of the project's, as in `Rows = QuerySet[Order]`. None for all else."""
    is_class = not owner.is_instance and spelling.suggests_a_class(owner.name.rpartition(".")[2])
    classes = evaluate(w, unit, key) if is_class and w.hooks_for(unit, owner.name) else ()
    if not classes or any(type(each) is not Class for each in classes):
        return None
    return (owner.holding((instances(w, classes, ()),)),)


def _keyed(w: World, unit: Unit, owner: Value, key: Expr | int) -> Values | None:
    """None where the owner's `indexing` member answers."""
    if type(key) is x.Literal and key.text:
        found = members.of_values(w, unit, (owner,), key.text, scopes.Want.VALUE)
        if all(type(each) is Ref for each in found):
            return values_of(w, found)
    if type(owner) is not Instance:
        return None if type(owner) in (CallerArgument, TypeVariable) else vague(owner)
    if members.declared(w, owner.cls, unit.rules.indexing, scopes.Want.CALLEE, False):
        return None
    names = w.member_names(owner.cls) if owner.cls.is_nested else []
    if not names or len(names) > MAX_VALUES:
        return UNKNOWNS
    return merge([*(member_values(w, unit, (owner,), name) for name in names), UNKNOWNS])


def _operated(w: World, unit: Unit, operand: Value, name: str, count: int) -> Values:
    if type(operand) is Instance and members.declared(w, operand.cls, name, scopes.Want.CALLEE, False):
        return invoke(w, unit, (operand,), name, *[UNKNOWNS] * count) or UNKNOWNS
    if type(operand) is Outside and not operand.carries:
        return (Outside(f"{operand.name.partition('()')[0]}()", is_instance=True),)
    return (operand,) if type(operand) in (Instance, Ref) else vague(operand)


def awaited(w: World, unit: Unit, values: Values) -> Values:
    return merge([_awaited(w, unit, value) for value in values])


def _awaited(w: World, unit: Unit, value: Value) -> Values:
    if is_computed(value):
        return awaited(w, unit, computed_types.approximation(w, value))
    if type(value) is Instance and value.cls.unit.is_stub and value.cls.name in unit.rules.awaitables:
        # A library's object may be awaitable itself, unless a framework's model says what it is.
        return merge([
            (each,) if _is_settled(w, unit, each) else _awaited(w, unit, each)
            for each in (value.arguments[-1] if value.arguments else UNKNOWNS)
        ])  # fmt: skip
    if type(value) is Outside and value.is_instance and value.declaration:
        if (settled := awaited(w, unit, value.declaration)) != value.declaration:
            is_named = unit.rules.outside_results_stay_outside and not value.carries and UNKNOWN not in settled
            if is_named and settled and not any(map(library_results.mentions_project, settled)):
                return (library_results.with_type(value, settled),)
            return settled
        is_read = all(type(each) is Instance and hierarchy.is_fully_known(w, each.cls) for each in settled)
        if is_read and unit.rules.awaiting_member:
            return (value,)
    if type(value) is Instance and value.cls.unit.is_library and (settled := _settled_by_base(w, unit, value)):
        return settled
    is_written = type(value) is Instance and (value.cls.unit.is_library or not value.cls.unit.is_stub)
    if type(value) is Instance and (name := unit.rules.awaiting_member) and is_written:
        if members.declared(w, value.cls, name, scopes.Want.CALLEE, False):
            return _given_to_callback(w, member_values(w, unit, (value,), name))
    is_opaque = type(value) is Outside and (value.carries or not unit.rules.outside_results_stay_outside)
    return UNKNOWNS if is_opaque else (value,)


def _is_settled(w: World, unit: Unit, result: Value) -> bool:
    if type(result) is not Outside:
        return False
    return bool(w.hooks_for(unit, result.name) or (result.declaration and not unit.rules.awaiting_member))


def _settled_by_base(w: World, unit: Unit, value: Instance) -> Values:
    """What a library's class gives if it derives from a standard awaitable. Empty if it does not."""
    for base in hierarchy.lineage(w, value)[1:]:
        if type(base) is Instance and base.cls.name in unit.rules.awaitables:
            return _awaited(w, unit, base)
    return ()


def _given_to_callback(w: World, methods: Values) -> Values:
    """The type that methods declare for the first parameter of the callback that they take first."""
    callbacks = merge([calls.parameter_type(w, method, 0) for method in calls.signatures(w, methods)])
    return merge([calls.parameter_type(w, callback, 0) for callback in calls.signatures(w, callbacks)]) or UNKNOWNS


def _self(w: World, unit: Unit, cls: int) -> Values:
    owner = unit.symbol(cls)
    return w.memo.get((owner, "self"), _receivers, w, owner)


def _receivers(w: World, owner: Symbol) -> Values:
    if owner.is_class and owner.definition.extended is None:
        return (hierarchy.own_instance(w, owner, is_self=True),)
    return tuple(
        Instance(value.cls, value.arguments, items=value.items, is_self=True) if type(value) is Instance else value
        for value in (held_by(w, owner) if owner.kind == Kind.EXTENSION or owner.is_class else UNKNOWNS)
    )


def _past(w: World, unit: Unit, expr: x.Past) -> Values:
    match evaluate(w, unit, expr.receiver), evaluate(w, unit, expr.ancestor):
        case (Super(instance=instance),), (ancestor,):
            if (steps := hierarchy.distance(w, instance, ancestor)) is not None:
                return (Super(instance, steps + 1),)
    return UNKNOWNS


def _class_of(value: Value) -> Values:
    return (Class(value),) if type(value) in (Instance, TypeVariable, Outside) else vague(value)


def _parameter(w: World, unit: Unit, expr: x.ParameterValue) -> Values:
    function, position = unit.symbol(expr.function), expr.position
    declared = function.definition.parameters[position].type
    given = CallerArgument(function, position)
    if declared is None:
        values = contextual_type(w, function, position) or _inherited(w, function, position)
        values = values or modelled.parameter(w, function, position) or library_bases.parameter(w, function, position)
    else:
        values = calls.own_parameter_type(w, function, position)
    if not values and declared is not None:
        return values
    if not values or values == UNKNOWNS:
        return (given,)
    if type(values[0]) is TypeVariable and calls.is_function_type(w, values[0]):
        return (*values, given)
    return tuple([
        Ref(each.symbol, each.receiver, each.bindings, given) if type(each) is Ref else each for each in values
    ])  # fmt: skip


def expected_of(w: World, symbol: Symbol) -> Values:
    """The type that its context wants of a lambda, an object literal, or a method of one."""
    definition = symbol.definition
    if definition.expected is not None:
        return w.memo.get((symbol, "expected"), evaluate, w, symbol.unit, definition.expected)
    if symbol.parent.is_class and symbol.parent.definition.expected is not None:
        return member_values(w, symbol.unit, expected_of(w, symbol.parent), symbol.name)
    return ()


def contextual_type(w: World, function: Symbol, position: int) -> Values:
    """The type that a lambda's context gives one of its parameters."""
    shapes = calls.signatures(w, expected_of(w, function))
    if shapes and function.unit.rules.keys_are_members:
        shapes = calls.signatures(w, option_callbacks.expected_of(w, function)) or shapes
    return merge([calls.parameter_type(w, shape, position) for shape in shapes])


def _inherited(w: World, method: Symbol, position: int) -> Values:
    """The type that an overridden method declares for the same parameter, unless that allows anything."""
    owner, name = method.parent, method.definition.parameters[position].name
    if not owner.definition.bases or not owner.is_class or method.flags & Flag.CONSTRUCTOR:
        return ()
    for found in members.declared(w, owner, method.name, scopes.Want.CALLEE, False, 1)[-1:]:
        if type(found) is Ref and found.symbol.is_function and not found.symbol.unit.is_stub:
            for index, parameter in enumerate(found.symbol.definition.parameters):
                if parameter.name == name and parameter.type is not None:
                    declared = calls.own_parameter_type(w, found.symbol, index)
                    return () if declared == UNKNOWNS else generics.substitute(declared, dict(found.bindings))
    return ()


def _lambda_receiver(w: World, unit: Unit, expr: x.LambdaReceiver) -> Values:
    shapes = calls.signatures(w, expected_of(w, unit.symbol(expr.function)))
    return merge([
        generics.substitute(evaluate(w, shape.symbol.unit, receiver), dict(shape.bindings))
        for shape in shapes
        if (receiver := shape.symbol.definition.receiver) is not None
    ])  # fmt: skip


def _binds_as_asked(w: World, unit: Unit, expr: x.IfBinds) -> bool:
    for found in scopes.named(w, unit, expr.name, scopes.Want.VALUE):
        if type(found) is Outside and found.name.endswith(expr.endings):
            return True
        if type(found) is Ref and found.symbol.unit.is_stub and found.symbol.outside_name.endswith(expr.endings):
            return True
    return False


def chosen_branch(w: World, unit: Unit, expr: x.IfDefined) -> Expr:
    found = scopes.named(w, unit, expr.name, scopes.Want.CALLEE)
    is_defined = any(type(each) is Ref and not each.symbol.unit.is_stub for each in found)
    return expr.then if is_defined else expr.otherwise
