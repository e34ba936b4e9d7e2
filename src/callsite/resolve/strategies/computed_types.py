"""Types that are computed from other types: indexed access, conditional types, and the parts of a function's type.

One that is written in terms of type variables cannot be computed until they are filled. Until then it is a type
variable itself, which holds what they stand for so far, and whose bound is all that it may turn out to be.
"""

from __future__ import annotations

from typing import assert_never

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Passing
from callsite.facts.expressions import Expr
from callsite.resolve import calls, declarations, evaluation, fields, generics, hierarchy, members, results
from callsite.resolve.strategies import conditional_types
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    PERHAPS_OURS,
    RECEIVER,
    UNKNOWNS,
    Bindings,
    Filled,
    Instance,
    Outside,
    Ref,
    TypeVariable,
    Value,
    Values,
    is_computed,
    merge,
)
from callsite.schema.vocabulary import HOLE

KEY_CLASS = "String"
"""The standard class of the names of members, in a language that computes types."""


def evaluate(w: World, unit: Unit, expr: x.ComputedType) -> Values:
    if type(expr) is x.KeysOf:
        return evaluation.evaluate(w, unit, x.Literal(KEY_CLASS, None))
    if type(expr) is not x.Deferred:
        return _computed(w, unit, expr, {})
    symbol = unit.symbol(expr.definition)
    variables = [TypeVariable(unit.symbol(index)) for index in symbol.definition.type_parameters]
    unfilled: Filled = {variable: (variable,) for variable in variables}
    if expr.receiver is not None:
        unfilled[RECEIVER] = evaluation.evaluate(w, unit, expr.receiver)
    return _resumed(w, symbol, tuple(unfilled.items()))


def substituted(variable: TypeVariable, filled: Filled) -> Values:
    """A computed type, once more is known of the variables that it waits for."""
    bindings = tuple([(free, generics.substitute(values, filled)) for free, values in variable.bindings])
    if variable.world is None or bindings == variable.bindings:
        return (variable,)
    return _resumed(variable.world, variable.symbol, bindings)


def _resumed(w: World, symbol: Symbol, bindings: Bindings) -> Values:
    variable = TypeVariable.computed(w, symbol, bindings)
    if variable.nesting > generics.MAX_NESTING:
        return UNKNOWNS
    return w.memo.get((variable, "resumed"), _computed_or_waiting, w, variable)


def _computed_or_waiting(w: World, variable: TypeVariable) -> Values:
    unit, expr, filled = variable.symbol.unit, _formula(variable), dict(variable.bindings)
    free_variables = generics.free_variables((variable,))
    unfilled: set[Value] = {free for free in free_variables if type(free) is TypeVariable or free is RECEIVER}
    for operand in _operands(expr) if unfilled else ():
        for value in type_of(w, unit, operand, filled):
            # A method that is picked from a generic type would not follow when that is filled later.
            if _decides(value, unfilled) or (type(expr) is x.Indexed and value.has_free_variables):
                return (variable,)
    return results.without_source(_computed(w, unit, expr, filled))


def _formula(variable: TypeVariable) -> Expr:
    return variable.symbol.definition.target or x.ANYTHING


def _operands(expr: Expr) -> list[Expr]:
    """The types that decide how it is computed."""
    if type(expr) is x.Conditional:
        written = [expr.subject, expr.pattern]
    elif type(expr) is x.Indexed:
        written = [expr.owner] if isinstance(expr.key, int) else [expr.owner, expr.key]
    else:
        written = [expr.operand] if type(expr) is x.Projection else []
    return [each.operand if type(each) is x.KeysOf else each for each in written]


def _decides(value: Value, unfilled: set[Value]) -> bool:
    """Whether an operand is itself among the variables that are still to be filled, or is computed from them."""
    if type(value) is Instance and value.items:  # as in `[T] extends [U]`
        return any(_decides(each, unfilled) for item in value.items for each in item)
    return type(value) is TypeVariable and (is_computed(value) or value in unfilled)


def approximation(w: World, variable: TypeVariable) -> Values:
    """All that a computed type may turn out to be, as far as the bounds of its variables tell."""
    return w.memo.get((variable, "approximation"), _approximation, w, variable)


def _approximation(w: World, variable: TypeVariable) -> Values:
    return approximated(w, _computed(w, variable.symbol.unit, _formula(variable), dict(variable.bindings)))


def approximated(w: World, values: Values) -> Values:
    """The values, with its approximation in the place of each computed type."""
    if TypeVariable not in map(type, values):
        return values
    return merge([approximation(w, each) if is_computed(each) else (each,) for each in values])


def type_of(w: World, unit: Unit, written: Expr, filled: Filled) -> Values:
    """What an operand stands for. Unlike other types, a string keeps its text, since it may be a key."""
    if not unit.rules.keys_are_members:
        return generics.substitute(evaluation.evaluate(w, unit, written), filled)
    options = written.options if type(written) is x.Union else (written,)
    return merge([
        key(w, unit, each.text)
        if type(each) is x.Literal and each.text and each.class_name == KEY_CLASS
        else generics.substitute(evaluation.evaluate(w, unit, each), filled)
        for each in options
    ])  # fmt: skip


def argument(w: World, arguments: calls.Arguments, position: int, wanted: Values) -> Values:
    """What an argument tells of type variables. A string keeps its text for one that has a bound."""
    written = arguments.exprs[position]
    if type(written) is x.Literal and arguments.unit.rules.keys_are_members:
        if any(type(each) is TypeVariable and each.symbol.definition.bound is not None for each in wanted):
            return type_of(w, arguments.unit, written, {})
    return arguments[position]


def key(w: World, unit: Unit, text: str) -> Values:
    """The type of just this string, or of any string if the text does not spell it letter for letter."""
    strings = evaluation.evaluate(w, unit, x.Literal(KEY_CLASS, None))
    if HOLE in text or "\\" in text:
        return strings
    return tuple([Instance(each.cls, text=text) if type(each) is Instance else each for each in strings])


def _computed(w: World, unit: Unit, expr: Expr, filled: Filled) -> Values:
    if type(expr) is x.Conditional:
        return conditional_types.branches(w, unit, expr, filled)
    if type(expr) is x.Indexed:
        return _indexed(w, unit, expr, filled)
    if type(expr) is x.Projection:
        return _projected(w, unit, expr.part, approximated(w, type_of(w, unit, expr.operand, filled)))
    return UNKNOWNS


def bounds(w: World, values: Values) -> Values:
    """The values, with its bound in the place of each type variable."""
    return merge([generics.upper_bound(w, each) if type(each) is TypeVariable else (each,) for each in values])


def _indexed(w: World, unit: Unit, expr: x.Indexed, filled: Filled) -> Values:
    owners = bounds(w, type_of(w, unit, expr.owner, filled))
    if isinstance(expr.key, int):
        return evaluation.subscripted(w, unit, owners, expr.key)
    if type(expr.key) is x.KeysOf:
        names = keys_of(w, bounds(w, type_of(w, unit, expr.key.operand, filled)))
    else:
        names = _texts(type_of(w, unit, expr.key, filled))
    if names is None:
        return evaluation.subscripted(w, unit, owners, x.ANYTHING)
    found = merge([fields.read_or_ask(w, unit, owners, name) for name in names])
    found = tuple(each for each in found if each is not PERHAPS_OURS) or found  # a type is the same whoever meets it
    return merge([declarations.read(w, each) if type(each) is Outside else (each,) for each in found])


def _texts(keys: Values) -> list[str] | None:
    """The strings that these types list, or None if a key may be anything else."""
    texts = [each.text for each in keys if type(each) is Instance and each.text]
    return texts if texts and len(texts) == len(keys) else None


def keys_of(w: World, owners: Values) -> list[str] | None:
    """The names of all their members, or None if there may be others."""
    names: list[str] = []
    for owner in owners:
        for ancestor in hierarchy.ancestors(w, owner.cls) if type(owner) is Instance else UNKNOWNS:
            if type(ancestor) is not Instance or not _lists_its_members(w, ancestor.cls):
                return None
            shared = Flag.CONSTRUCTOR | Flag.STATIC | Flag.PRIVATE
            names += [each.name for each in w.all_own_members(ancestor.cls) if not each.flags & shared]
    return list(dict.fromkeys(names)) or None


def _lists_its_members(w: World, cls: Symbol) -> bool:
    is_open = (cls.unit.is_stub and not cls.unit.is_library) or cls.flags & Flag.OPEN or cls.definition.spreads
    return not is_open and not members.declared(w, cls, cls.unit.rules.indexing, x.Want.CALLEE, False)


def _projected(w: World, unit: Unit, part: x.Part, types: Values) -> Values:
    if part == "awaited":
        # A library's object may be awaitable itself, unless a framework's model says what it is.
        return merge([
            (each,) if type(each) is Outside and w.hooks_for(unit, each.name) else evaluation.awaited(w, unit, (each,))
            for each in types
        ])  # fmt: skip
    if part == "instance":
        return calls.result(w, bounds(w, types), calls.Arguments(w, unit, x.New(x.ANYTHING, (), (), ())))
    called = _last_signatures(w, bounds(w, types))
    if part == "result":
        returned = merge([calls.result(w, (each,), calls.Arguments.of(w, unit)) for each in called])
        # A function that is returned only lends its signature to the type, which any other function may have.
        return merge([returned, UNKNOWNS]) if any(map(_is_named_function, returned)) else returned
    if part == "parameters":
        return merge([_parameters(w, unit, each) if type(each) is Ref else UNKNOWNS for each in called])
    assert_never(part)


def _is_named_function(value: Value) -> bool:
    return type(value) is Ref and value.symbol.is_function and value.symbol.is_in_graph


def _last_signatures(w: World, types: Values) -> Values:
    """The type of a function that has overloads is taken apart by the last of them."""
    found: dict[object, Value] = {}
    for value in types:
        functions: Values = tuple(calls.signatures(w, (value,)))
        for each in functions or (value,):
            if type(each) is not Ref or each.symbol.name.startswith("<"):
                found[each] = each
                continue
            overloads = each.symbol.parent, each.symbol.name, each.receiver, each.bindings
            if overloads not in found or each.symbol.flags & Flag.DECLARATION:
                found[overloads] = each
    return tuple(found.values())


def _parameters(w: World, unit: Unit, function: Ref) -> Values:
    """The tuple of a function's parameters, or an array of them all if it takes any number."""
    listed = calls.passed_parameters(function)
    unknown: Filled = {
        TypeVariable(function.symbol.unit.symbol(index)): UNKNOWNS
        for index in function.symbol.definition.type_parameters
    }
    items = tuple([generics.substitute(calls.parameter_type(w, function, at), unknown) for at in range(len(listed))])
    made = evaluation.tuple_of(w, unit, items)
    if any(parameter.passing == Passing.REST for parameter in listed):
        return tuple([Instance(each.cls, each.arguments) if type(each) is Instance else each for each in made])
    return made
