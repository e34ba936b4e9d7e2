"""Free variables in values (type variables, parameters, `Self`): finding them, inferring them, and filling them."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.rows import passed_parameters
from callsite.resolve import calls, evaluation, hierarchy, members, modelled, results
from callsite.resolve.strategies import computed_types
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import (
    RECEIVER,
    UNKNOWN,
    UNKNOWNS,
    Bindings,
    CallerArgument,
    Class,
    Filled,
    Instance,
    Module,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_computed,
    is_vague,
    merge,
)

MAX_NESTING = 5
MAX_UNIFIED_DEPTH = 4


def free_variables(values: Values) -> Iterator[Value]:
    """The free variables that can be seen. A function or an anonymous class may hide more, and is yielded itself."""
    for value in values:
        if not value.has_free_variables:
            continue
        if type(value) is Instance:
            if value.is_self:
                yield RECEIVER
                continue
            if value.cls.is_nested:
                yield value
            for argument in value.arguments:
                yield from free_variables(argument)
        elif type(value) is Class:
            yield from free_variables((value.instance,))
        elif type(value) is Outside:
            for argument in (*value.arguments, value.declaration):
                yield from free_variables(argument)
        elif is_computed(value):
            for _, held in value.bindings:
                yield from free_variables(held)
        else:
            yield value


def substitute(values: Values, filled: Filled) -> Values:
    if filled:
        for value in values:
            if value.has_free_variables:
                if len(values) == 1:
                    return _substituted(value, filled)
                return merge([_substituted(each, filled) if each.has_free_variables else (each,) for each in values])
    return values


def _substituted(value: Value, filled: Filled) -> Values:
    made: Value
    if type(value) is Instance:
        if value.is_self and RECEIVER in filled:
            return filled[RECEIVER]
        made = Instance(
            value.cls,
            tuple([substitute(argument, filled) for argument in value.arguments]),
            items=value.items and tuple([substitute(item, filled) for item in value.items]),
            outer=_closed_over(value.outer, filled) if value.cls.is_nested else (),
            is_self=value.is_self,
        )
        return (made if made.nesting <= MAX_NESTING else Instance(value.cls),)
    if type(value) is Class:
        inner = substitute((value.instance,), filled)
        return tuple([each if is_vague(each) else Class(each, is_named=value.is_named) for each in inner])
    if type(value) is Ref:
        bindings = _closed_over(value.bindings, filled)
        made = Ref(value.symbol, value.receiver, bindings, value.parameter, value.returned_by)
        return (made if made.nesting <= MAX_NESTING else value,)
    if type(value) is Outside:
        made = value.holding(tuple([substitute(argument, filled) for argument in value.arguments]))
        if value.declaration:
            made = made.declared_as(substitute(value.declaration, filled))
        return (made,) if made.nesting <= MAX_NESTING else UNKNOWNS
    return computed_types.substituted(value, filled) if is_computed(value) else filled.get(value, (value,))


def detached(values: Values) -> Values:
    """The values as code sees them that has another receiver, other parameters and other type variables."""
    if not any(value.has_free_variables for value in values):
        return values
    filled: Filled = {}
    for free in free_variables(values):
        if type(free) is CallerArgument:
            filled[free] = (CallerArgument(free.function, free.position, kept=True),)
        elif type(free) is TypeVariable or free is RECEIVER:
            filled[free] = UNKNOWNS
    return substitute(tuple(map(_as_any_instance, values)), filled)


def _as_any_instance(value: Value) -> Value:
    return Instance(value.cls) if type(value) is Instance and value.is_self else value


def _closed_over(bindings: Bindings, filled: Filled) -> Bindings:
    if bindings:
        return tuple([(free, substitute(values, filled)) for free, values in bindings])
    return tuple(filled.items())


def instance_bindings(w: World, instance: Instance) -> Filled:
    """What an instance's class's type parameters stand for."""
    filled: Filled = dict(instance.outer)
    definition = instance.cls.definition
    if definition.type_parameters or (definition.bases and instance.cls.unit.rules.implicit_type_parameters):
        arguments = instance.arguments
        if definition.kind == Kind.CLASS and not instance.cls.unit.is_stub:
            arguments = tuple(map(_with_later_functions, arguments))
        for position, variable in enumerate(hierarchy.type_parameters(w, instance.cls)):
            filled[variable] = arguments[position] if position < len(arguments) else fallback(w, variable, filled)
    return filled


def _with_later_functions(argument: Values) -> Values:
    """A function that fills a type variable stands for its type, so the instance may be given another one later."""
    for value in argument:
        if type(value) is Ref and value.symbol.is_function and value.symbol.definition.is_symbol:
            return merge([argument, UNKNOWNS])
    return argument


def extension_bindings(w: World, extension: Symbol, instance: Instance) -> Filled:
    """What an extension's own type parameters stand for, given the instance that it is used on."""
    if extension.definition.extended is None:  # it is one of the declarations that are merged into the class
        return instance_bindings(w, Instance(extension, instance.arguments))
    filled: Filled = {}
    unify(w, evaluation.held_by(w, extension), (instance,), filled)
    return filled


def upper_bound(w: World, variable: TypeVariable) -> Values:
    return w.memo.get((variable, "bound"), _upper_bound, w, variable) or UNKNOWNS


def _upper_bound(w: World, variable: TypeVariable) -> Values:
    symbol = variable.symbol
    if is_computed(variable):
        values = computed_types.approximation(w, variable)
    else:
        values = evaluation.evaluate(w, symbol.unit, symbol.definition.bound or x.ANYTHING)
    return merge([upper_bound(w, value) if type(value) is TypeVariable else (value,) for value in values])


def fallback(w: World, variable: Value, filled: Filled) -> Values:
    """What a type variable is where nothing says: its default, or its bound."""
    if type(variable) is not TypeVariable:
        return UNKNOWNS
    definition = variable.symbol.definition
    if definition.default is None and definition.bound is None:
        return UNKNOWNS
    values = evaluation.held_by(w, variable.symbol) if definition.default is not None else _bound(w, variable, filled)
    return substitute(values, filled | {variable: UNKNOWNS})


def _bound(w: World, variable: TypeVariable, filled: Filled) -> Values:
    """A bound that is another variable, as in `<T, S extends T>`, stays that variable if it has been filled."""
    symbol = variable.symbol
    written = evaluation.evaluate(w, symbol.unit, symbol.definition.bound or x.ANYTHING) if filled else ()
    return written if written and all(each in filled for each in written) else upper_bound(w, variable)


def unify(w: World, wanted: Values, actual: Values, filled: Filled, depth: int = 0) -> None:
    """Add to `filled` what the type variables in `wanted` must be, for `actual` to fit it."""
    if depth > MAX_UNIFIED_DEPTH:
        return
    wanted = computed_types.approximated(w, wanted)
    variables = [value for value in wanted if type(value) is TypeVariable]
    shapes = [value for value in wanted if type(value) is not TypeVariable]
    for value in actual:
        matched = [_unify_shape(w, shape, value, filled, depth + 1) for shape in shapes]
        if not any(matched):
            for variable in variables:
                filled[variable] = merge([filled.get(variable, ()), results.without_source((value,))])
    if not actual:
        for variable in variables:
            filled.setdefault(variable, ())


def _unify_shape(w: World, shape: Value, value: Value, filled: Filled, depth: int) -> bool:
    if type(value) is TypeVariable:
        return any([_unify_shape(w, shape, bound, filled, depth) for bound in upper_bound(w, value)])  # noqa: C419
    if is_vague(value):
        if type(shape) is Instance:
            for free in free_variables((shape,)):
                if type(free) is TypeVariable:
                    filled[free] = merge([filled.get(free, ()), evaluation.vague(value)])
        elif type(shape) is Ref and shape.symbol.is_function:
            _rule_out_defaults(w, shape, filled)
        return False
    if type(shape) is Outside and shape.is_instance and shape.declaration:
        return any([_unify_shape(w, each, value, filled, depth) for each in shape.declaration])  # noqa: C419
    if type(shape) is Class:
        instances = evaluation.instances(w, (value,), ()) if type(value) is not Instance else ()
        unify(w, (shape.instance,), instances, filled, depth)
        return bool(instances)
    if type(shape) is Instance and type(value) is Instance and _unify_instances(w, shape, value, filled, depth):
        return True
    if type(shape) is Instance and type(value) is Module and shape.cls.kind == Kind.INTERFACE:
        _unify_exports(w, shape, value, filled, depth)
    if type(shape) is Instance and _is_iterated_by_model(w, shape, value):
        unify(w, shape.arguments[0], evaluation.elements(w, shape.cls.unit, (value,)), filled, depth)
        return True
    if type(shape) is Instance and type(value) is Outside and value.is_instance and value.declaration:
        return any([_unify_shape(w, shape, each, filled, depth) for each in value.declaration])  # noqa: C419
    return _may_mention_variables(shape) and _unify_callables(w, shape, value, filled, depth)


def _may_mention_variables(shape: Value) -> bool:
    """A method has no free variables of its own, but it has those of the type that it was reached through."""
    return shape.has_free_variables or (type(shape) is Ref and shape.receiver is not None)


def _is_iterated_by_model(w: World, shape: Instance, value: Value) -> bool:
    """Whether a standard iterable is given a framework's object that holds something, as `list` is given a query."""
    unit = shape.cls.unit
    if not (unit.is_stub and unit.rules.iteration and len(shape.arguments) == 1):
        return False
    if type(value) is Instance:
        is_modelled = bool(value.arguments and modelled.hooks_of_class(w, value.cls))
    else:
        is_modelled = type(value) is Outside and bool(value.arguments)
    return is_modelled and bool(w.own_members(shape.cls, unit.rules.iteration[0]))


def _unify_instances(w: World, shape: Instance, value: Instance, filled: Filled, depth: int) -> bool:
    """Returns whether the value's class derives from the shape's."""
    seen = hierarchy.as_ancestor(w, value, shape.cls) or hierarchy.as_library_ancestor(w, value, shape.cls)
    if seen is None:
        is_standard = shape.cls.unit.is_stub and not shape.cls.unit.is_library
        if shape.has_free_variables and shape.cls.kind == Kind.INTERFACE:
            if not is_standard:
                _unify_members(w, shape, value, filled, depth)
            if shape.cls.unit.rules.keys_are_members:
                _unify_by_shape(w, shape, value, filled, depth)
        elif shape.has_free_variables and shape.cls.flags & Flag.ABSTRACT and _either_is_bundled(shape, value):
            _unify_methods(w, shape, value, filled, depth)
        return False
    pairs = (shape.items, seen.items) if shape.items and seen.items else (shape.arguments, seen.arguments)
    for inner, actual in zip(*pairs, strict=False):
        unify(w, inner, actual, filled, depth)
    return True


def _unify_by_shape(w: World, shape: Instance, value: Instance, filled: Filled, depth: int) -> None:
    """Types that are compared by shape give variables through what answers for any key, or through a shared base."""
    unit = shape.cls.unit
    name = unit.rules.missing_member or ""
    if w.own_members(shape.cls, name) and members.declared(w, value.cls, name, x.Want.CALLEE, False):
        wanted, given = (evaluation.invoke(w, unit, (each,), name, UNKNOWNS) for each in (shape, value))
        unify(w, wanted, given, filled, depth)
    elif shape.cls.definition.bases and not value.cls.is_nested and (unit.is_library or not unit.is_stub):
        for base in hierarchy.lineage(w, shape)[1:]:
            if type(base) is Instance and base.arguments and hierarchy.as_ancestor(w, value, base.cls):
                _unify_instances(w, base, value, filled, depth)
                return


def _unify_callables(w: World, shape: Value, value: Value, filled: Filled, depth: int) -> bool:
    """Returns whether both can be called."""
    wanted = calls.signatures(w, (shape,))
    if not wanted:
        return False
    if type(value) is Class:
        unify(w, calls.declared_result(w, wanted[0]), (value.instance,), filled, depth)
        return True
    given = calls.signatures(w, (value,))
    if given:
        _unify_signatures(w, wanted[0], _signature_for(w, wanted[0], given), filled, depth)
    else:
        _rule_out_defaults(w, wanted[0], filled)
    return bool(given)


def _signature_for(w: World, wanted: Ref, given: list[Ref]) -> Ref:
    """Of a library's overloads, a getter is the first that needs no argument. Elsewhere the last one counts."""
    if given[0].symbol.unit.is_library and not wanted.symbol.definition.parameters:
        last = given[-1]  # in a class's body, a name stands only for the last of its definitions
        for each in w.own_members(last.symbol.parent, last.symbol.name):
            needed = passed_parameters(each.definition)
            if each.flags & Flag.DECLARATION and all(parameter.default is not None for parameter in needed):
                return Ref(each, last.receiver, last.bindings)
    return given[-1]


def _rule_out_defaults(w: World, wanted: Ref, filled: Filled) -> None:
    """A callback that cannot be read may return anything, so the defaults of its result's variables do not apply."""
    for free in calls.declared_result(w, wanted):
        if type(free) is TypeVariable and free.symbol.definition.default is not None:
            filled[free] = merge([filled.get(free, ()), UNKNOWNS])


def _unify_members(w: World, shape: Instance, value: Instance, filled: Filled, depth: int) -> None:
    """An object literal gives an interface's variables through the members that both have."""
    if depth == 1 and value.cls.is_nested:
        for name in w.member_names(value.cls):
            for member in w.own_members(value.cls, name)[:1]:
                wanted = evaluation.member_values(w, shape.cls.unit, (shape,), name)
                if member.kind in (Kind.FIELD, Kind.METHOD) and any(map(_may_mention_variables, wanted)):
                    given = (member.ref,) if member.is_function else evaluation.held_by(w, member)
                    unify(w, wanted, substitute(given, dict(value.outer)), filled, depth + 1)


def _either_is_bundled(shape: Instance, value: Instance) -> bool:
    return shape.cls.unit.is_bundled or value.cls.unit.is_bundled


def _unify_methods(w: World, shape: Instance, value: Instance, filled: Filled, depth: int) -> None:
    """A class that meets a protocol without naming it gives its variables through the results of its methods."""
    unit = shape.cls.unit
    for name in w.member_names(shape.cls):
        for wanted in calls.signatures(w, evaluation.member_values(w, unit, (shape,), name))[:1]:
            result = calls.declared_result(w, wanted)
            if any(each.has_free_variables for each in result):
                given = [calls.parameter_type(w, wanted, at) for at in range(len(calls.passed_parameters(wanted)))]
                unify(w, result, evaluation.invoke(w, unit, (value,), name, *given), filled, depth)


def _unify_exports(w: World, shape: Instance, module: Module, filled: Filled, depth: int) -> None:
    """A module gives an object type's variables through its exports, as it does for `{ default: T }`."""
    for name in w.member_names(shape.cls) if shape.has_free_variables else ():
        wanted = evaluation.member_values(w, shape.cls.unit, (shape,), name)
        unify(w, wanted, evaluation.member_values(w, module.importer, (module,), name), filled, depth)


def _unify_signatures(w: World, wanted: Ref, given: Ref, filled: Filled, depth: int) -> None:
    result = calls.declared_result(w, wanted)
    if any(value.has_free_variables for value in result):
        returned = calls.declared_result(w, given)
        unify(w, result, tuple(UNKNOWN if type(each) is CallerArgument else each for each in returned), filled, depth)
    if (to_prove := wanted.symbol.definition.proves) and (proves := given.symbol.definition.proves):
        proved = evaluation.evaluate(w, given.symbol.unit, proves)
        if proved and not any(is_vague(each) or each.has_free_variables for each in proved):
            unify(w, evaluation.evaluate(w, wanted.symbol.unit, to_prove), proved, filled, depth)
    learned: Filled = {}
    for position, parameter in enumerate(calls.passed_parameters(given)):
        if parameter.type is not None:
            declared = calls.parameter_type(w, given, position)
            unify(w, calls.parameter_type(w, wanted, position), declared, learned, depth)
    for variable, values in learned.items():
        filled.setdefault(variable, values)
