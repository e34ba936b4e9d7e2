"""Types the callbacks in an object of options by its other keys, as in `query({ load, select: (user) => ... })`.

The properties of a JSX element are such an object too.
"""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.resolve import calls, declarations, evaluation, fields, generics, inference, overloads
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, Filled, Outside, Ref, TypeVariable, Values, is_vague, merge


def expected_of(w: World, callback: Symbol) -> Values:
    """The type of a callback that lies, at any depth, in an object literal that a generic function is given.

    It is empty for any other function, and where the call has type arguments.
    """
    unit, expected, keys = callback.unit, callback.definition.expected, list[str]()
    while type(expected) is x.Local or type(expected) is x.Member:
        if type(expected) is x.Member:
            keys.append(expected.name)
        expected = unit.slots[expected.slot] if type(expected) is x.Local else expected.owner
    if not keys or type(expected) is not x.Expected or expected.call.type_arguments:
        return ()
    written = expected.call.arguments[expected.position]
    if type(written) is not x.Typed or type(written.name) is not x.Defined:
        return ()
    values = w.memo.get((callback, "options"), _options, w, callback, unit.symbol(written.name.definition), expected)
    for key in reversed(keys) if values else ():
        values = fields.read_or_ask(w, unit, tuple(each for each in values if type(each) is not Ref), key)
    return values


def _options(w: World, callback: Symbol, literal: Symbol, place: x.Expected) -> Values:
    """The type that a call wants of the literal, with what is known of its variables when the callback is reached."""
    unit = literal.unit
    called = merge([
        declarations.callee(w, unit, each) or UNKNOWNS if type(each) is Outside else (each,)
        for each in calls.callees(w, unit, place.call.callee)
    ])  # fmt: skip
    functions: Values = tuple(calls.signatures(w, called))
    if not functions or not all(calls.signatures(w, (each,)) for each in calls.callable_parts(w, unit, called)):
        return ()
    if len(functions) > 1:
        functions = overloads.choose(w, functions, calls.Arguments(w, unit, place.call))
    generic = [each for each in functions if type(each) is Ref and each.symbol.definition.type_parameters]
    if len(generic) < len(functions):
        return ()
    return merge([_inferred(w, callback, literal, place, each) for each in generic])


def _inferred(w: World, callback: Symbol, literal: Symbol, place: x.Expected, function: Ref) -> Values:
    symbol, unit = function.symbol, literal.unit
    wanted = calls.parameter_type(w, function, place.position)
    learned: Filled = {}
    earlier = x.Call(x.ANYTHING, place.call.arguments[: place.position], (), ())
    inference.learn(w, function, calls.Arguments(w, unit, earlier), learned, place.position)
    for member in w.all_own_members(literal):
        _learn_from_key(w, callback, member, evaluation.member_values(w, unit, wanted, member.name), learned)
    for spread in literal.definition.spreads:
        if any(map(is_vague, sources := evaluation.evaluate(w, unit, spread))):
            return ()  # it may replace any key
        generics.unify(w, wanted, sources, learned)
    # A default applies only where nothing that was left unread could have said otherwise.
    is_all_read = not literal.definition.spreads and not any(
        each != x.Spread(x.ANYTHING) for each in place.call.arguments[place.position + 1 :]
    )
    filled: Filled = {}
    for index in symbol.definition.type_parameters:
        variable = TypeVariable(symbol.unit.symbol(index))
        if variable in learned:
            filled[variable] = learned[variable]
        elif is_all_read or variable.symbol.definition.default is None:
            filled[variable] = generics.fallback(w, variable, filled)
        else:
            filled[variable] = generics.upper_bound(w, variable)
    return generics.substitute(wanted, filled)


def _learn_from_key(w: World, callback: Symbol, member: Symbol, declared: Values, learned: Filled) -> None:
    """Callbacks that take their types from the call are read in order, so only an earlier one has a say."""
    function = _function_of(member)
    if function is None:
        generics.unify(w, declared, evaluation.held_by(w, member), learned)
    elif function.definition.index < callback.definition.index or _is_annotated(function):
        generics.unify(w, declared, (function.ref,), learned)
    else:
        results = merge([calls.declared_result(w, shape) for shape in calls.signatures(w, declared)])
        for free in generics.free_variables(results):
            learned[free] = merge([learned.get(free, ()), UNKNOWNS])


def _function_of(member: Symbol) -> Symbol | None:
    """The function that is written as a key's value."""
    value = member.definition.value
    if member.kind == Kind.FIELD and type(value) is x.Defined:
        member = member.unit.symbol(value.definition)
    return member if member.is_function else None


def _is_annotated(function: Symbol) -> bool:
    return all(each.type is not None for each in function.definition.parameters)
