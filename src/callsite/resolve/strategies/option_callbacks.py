"""Types the callbacks in an object of options by its other keys, as in `query({ load, select: (user) => ... })`."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.resolve import calls, declarations, evaluation, generics, overloads
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, Filled, Outside, Ref, TypeVariable, Value, Values, merge


def parameter_type(w: World, callback: Symbol, position: int) -> Values:
    """It is empty unless the callback is a key of an object literal that is all that a generic function is given."""
    literal, unit = callback.parent, callback.unit
    expected = literal.definition.expected if literal.is_class and not literal.definition.spreads else None
    if type(expected) is x.Local:
        expected = unit.slots[expected.slot]
    if type(expected) is not x.Expected or len(expected.call.arguments) != 1 or expected.call.type_arguments:
        return ()
    options = w.memo.get((literal, "options"), _options, w, literal, expected.call)
    shapes = calls.signatures(w, evaluation.member_values(w, unit, options, callback.name))
    return merge([calls.parameter_type(w, shape, position) for shape in shapes])


def _options(w: World, literal: Symbol, call: x.Invocation) -> Values:
    """The type that a call wants of the literal, with what the literal's own keys say of its variables."""
    unit = literal.unit
    called = merge([
        declarations.callee(w, unit, each) or UNKNOWNS if type(each) is Outside else (each,)
        for each in calls.callees(w, unit, call.callee)
    ])  # fmt: skip
    functions: Values = tuple(calls.signatures(w, called))
    if not functions or not all(calls.signatures(w, (each,)) for each in calls.callable_parts(w, unit, called)):
        return ()
    if len(functions) > 1:
        functions = overloads.choose(w, functions, calls.Arguments(w, unit, call))
    generic = [each for each in functions if type(each) is Ref and each.symbol.definition.type_parameters]
    return merge([_inferred(w, literal, each) for each in generic]) if len(generic) == len(functions) else ()


def _inferred(w: World, literal: Symbol, function: Ref) -> Values:
    symbol, wanted = function.symbol, calls.parameter_type(w, function, 0)
    learned: Filled = {}
    for member in w.all_own_members(literal):
        declared = evaluation.member_values(w, literal.unit, wanted, member.name)
        if member.kind == Kind.FIELD:
            generics.unify(w, declared, evaluation.held_by(w, member), learned)
        elif member.kind == Kind.METHOD and all(each.type is not None for each in member.definition.parameters):
            generics.unify(w, declared, (member.ref,), learned)
        else:  # its result may depend on the very types that are being inferred
            results = merge([calls.declared_result(w, shape) for shape in calls.signatures(w, declared)])
            for free in generics.free_variables(results):
                learned[free] = merge([learned.get(free, ()), UNKNOWNS])
    filled: Filled = {}
    for index in symbol.definition.type_parameters:
        variable: Value = TypeVariable(symbol.unit.symbol(index))
        filled[variable] = learned[variable] if variable in learned else generics.fallback(w, variable, filled)
    return generics.substitute(wanted, filled)
