"""What a call's arguments say of type variables, and which type a call expects of each argument."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.resolve import calls, declarations, evaluation, generics, hierarchy, overloads
from callsite.resolve.hooks import first_answer
from callsite.resolve.strategies import computed_types
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Filled,
    Instance,
    Outside,
    Ref,
    Super,
    TypeVariable,
    Value,
    Values,
    merge,
)


def for_call(
    w: World,
    function: Ref,
    arguments: calls.Arguments,
    free: list[Value],
    known: Filled,
    lambdas_before: int | None = None,
) -> Filled:
    """`known`, with what this call says of the `free` variables. Only the lambdas before a position have a say."""
    symbol = function.symbol
    own: list[Value] = [TypeVariable(symbol.unit.symbol(index)) for index in symbol.definition.type_parameters]
    filled = {variable: values for variable, values in known.items() if variable not in own}
    for variable, expr in zip(own, arguments.type_arguments, strict=False):
        filled[variable] = computed_types.type_of(w, arguments.unit, expr, {})
    wanted = [*own, *filter(_is_module_level, free)]
    if any(variable not in filled for variable in wanted) or _may_hide_variables(symbol, free):
        learned: Filled = {}
        learn(w, function, arguments, learned, len(arguments.exprs) if lambdas_before is None else lambdas_before)
        if symbol.unit.rules.bounds_fill_variables:
            _learn_from_bounds(w, own, filled | learned, learned)
        for variable, values in learned.items():
            if variable not in filled and (variable in own or not own):
                filled[variable] = _within_bound(w, variable, _boxed(w, arguments.unit, values))
        if (
            symbol.unit.is_stub
            and symbol.unit.rules.awaiting_member
            and symbol.parent.name in symbol.unit.rules.awaitables
        ):
            # A promise that is settled with another, or with a thenable, takes on the value of that one.
            filled |= {each: evaluation.awaited(w, arguments.unit, filled[each]) for each in own if each in filled}
    for variable in wanted:
        if variable not in filled:
            filled[variable] = generics.fallback(w, variable, filled)
    for variable in free:
        if type(variable) is CallerArgument and variable.function is symbol:
            filled[variable] = _passed(w, function, arguments, variable.position)
    return filled


def _learn_from_bounds(w: World, variables: list[Value], known: Filled, learned: Filled) -> None:
    """What stands for a variable must fit its bound, which may mention the others."""
    for variable in variables:
        if type(variable) is TypeVariable and variable in known:
            generics.unify(w, generics.upper_bound(w, variable), known[variable], learned)


def _is_module_level(variable: Value) -> bool:
    """A type variable that is declared at the top of a module belongs to whichever function uses it."""
    return type(variable) is TypeVariable and variable.symbol.parent.kind == Kind.MODULE


def _may_hide_variables(function: Symbol, free: list[Value]) -> bool:
    """Where types are not checked, a closure or a local class in a result may use variables that it does not list."""
    return not function.unit.rules.static_types and any(type(each) in (Ref, Instance) for each in free)


def _boxed(w: World, unit: Unit, values: Values) -> Values:
    """A type variable cannot stand for a primitive, so it stands for the primitive's box."""
    if not (boxes := unit.rules.boxes):
        return values
    return merge([
        evaluation.evaluate(w, unit, x.Literal(boxes[each.cls.name], None))
        if type(each) is Instance and each.cls.unit.is_stub and each.cls.name in boxes else (each,)
        for each in values
    ])  # fmt: skip


def _within_bound(w: World, variable: Value, values: Values) -> Values:
    if type(variable) is TypeVariable and UNKNOWN in values and variable.symbol.definition.bound is not None:
        return generics.fallback(w, variable, {})
    return values


def learn(w: World, function: Ref, arguments: calls.Arguments, learned: Filled, lambdas_before: int) -> None:
    """Infer type variables from the arguments. A lambda's types come from the others, so it counts only after them."""
    symbol, parameters = function.symbol, function.symbol.definition.parameters
    if (
        calls.takes_receiver(function)
        and function.receiver is not None
        and parameters
        and parameters[0].type is not None
    ):
        generics.unify(w, calls.own_parameter_type(w, symbol, 0), (function.receiver,), learned)
    inherited = dict(function.bindings) if symbol.flags & Flag.CONSTRUCTOR else {}
    taken = arguments.match(function)
    if not symbol.unit.rules.static_types and not arguments.is_spread:
        for omitted, parameter in enumerate(parameters):
            if parameter.default == x.NOTHING and parameter.type is not None and omitted not in taken:
                generics.unify(w, calls.own_parameter_type(w, symbol, omitted), (), learned)
    unread: list[int] = []
    for position, index in enumerate(taken):
        if index is None or parameters[index].type is None:
            continue
        if position >= lambdas_before and arguments.lambda_at(position) is not None:
            unread.append(index)
            continue
        wanted = generics.substitute(calls.own_parameter_type(w, symbol, index), inherited)
        if any(value.has_free_variables for value in wanted):
            generics.unify(w, wanted, computed_types.argument(w, arguments, position, wanted), learned)
    for index in unread if symbol.unit.is_stub else ():
        _rule_out_default_results(w, calls.own_parameter_type(w, symbol, index), learned)


def _rule_out_default_results(w: World, callback: Values, learned: Filled) -> None:
    """What a lambda returns decides such a variable, so its default is not what is expected of the lambda."""
    for shape in calls.signatures(w, callback):
        for free in calls.declared_result(w, shape):
            if type(free) is TypeVariable and free.symbol.definition.default is not None:
                learned.setdefault(free, UNKNOWNS)


def _passed(w: World, function: Ref, arguments: calls.Arguments, index: int) -> Values:
    taken = arguments.match(function)
    if index in taken:
        return arguments[taken.index(index)]
    default = function.symbol.definition.parameters[index].default
    if default is None or arguments.is_spread:
        return UNKNOWNS
    return evaluation.evaluate(w, function.symbol.unit, default)


def expected_argument(w: World, unit: Unit, call: x.Invocation, position: int) -> Values:
    arguments = calls.Arguments(w, unit, call)
    called = calls.callees(w, unit, calls.callee_of(w, unit, call))
    expected = _expected_by(w, called, arguments, position)
    written = call.arguments[position]
    if unit.rules.keys_are_members and type(written) is x.Typed and type(written.name) is x.Defined:
        # An object literal is no function, so its keys do not name the members that every function has.
        return tuple([each for each in expected if type(each) is not Ref]) or UNKNOWNS
    return expected


def _expected_by(w: World, called: Values, arguments: calls.Arguments, position: int) -> Values:
    groups: list[Values] = []
    for value in (
        overloads.choose(w, calls.callable_parts(w, arguments.unit, called), arguments) if len(called) > 1 else called
    ):
        if type(value) is Class and type(value.instance) is Instance:
            groups += _expected_by_class(w, value.instance.cls, arguments, position)
        elif type(value) is Outside:
            groups.append(_expected_by_library(w, value, arguments, position))
        elif type(value) is not Super:
            groups += [_expected(w, each, arguments, position) for each in calls.signatures(w, (value,))] or [UNKNOWNS]
    return merge(groups)


def _expected_by_library(w: World, called: Outside, arguments: calls.Arguments, position: int) -> Values:
    unit = arguments.unit
    if answer := first_answer(w.hooks_for(unit, called.name), lambda each: each.expected(w, unit, called, position)):
        return answer
    declared = merge([
        (each,) if type(each) is not Outside else tuple(calls.signatures(w, (each,)))
        for each in declarations.callee(w, unit, called)
    ])  # fmt: skip
    return _expected_by(w, declared, arguments, position) or UNKNOWNS


def _expected_by_class(w: World, cls: Symbol, arguments: calls.Arguments, position: int) -> list[Values]:
    variables = hierarchy.type_parameters(w, cls)
    explicit = [evaluation.evaluate(w, arguments.unit, each) for each in arguments.type_arguments]
    filled: Filled = {each: generics.fallback(w, each, {}) for each in variables} | dict(
        zip(variables, explicit, strict=False)
    )
    constructors = calls.constructors_for(w, cls, arguments)
    if not constructors and not arguments.is_new and not arguments.unit.rules.call_constructs:
        return [(Instance(cls),)]  # a conversion
    return [generics.substitute(_expected(w, each, arguments, position), filled) for each in constructors] or [UNKNOWNS]


def _expected(w: World, function: Ref, arguments: calls.Arguments, position: int) -> Values:
    index = arguments.match(function)[position]
    if index is None:
        return UNKNOWNS
    wanted = calls.own_parameter_type(w, function.symbol, index)
    definition = function.symbol.definition
    if definition.parameters[index].type is None and definition.expected is not None:
        wanted = evaluation.contextual_type(w, function.symbol, index) or wanted
    free_variables = list(generics.free_variables(wanted))
    if not free_variables:
        return wanted
    written = arguments.lambda_at(position)
    if written is None:  # an object literal cannot be typed by what is inferred from it
        arguments = calls.Arguments(w, arguments.unit, x.Call(x.ANYTHING, (), (), arguments.type_arguments))
    return generics.substitute(
        wanted, for_call(w, function, arguments, free_variables, calls.bindings_of(function), position)
    )
