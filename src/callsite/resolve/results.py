"""What a call may return besides what its function's own code does: the result of an override or a wrapper."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeGuard

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Expr
from callsite.resolve import calls, declarations, evaluation, generics, hierarchy, members, scopes
from callsite.resolve.receivers import MAX_LOCAL_HOPS
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import (
    UNKNOWN,
    UNKNOWNS,
    CallerArgument,
    Class,
    Instance,
    Ref,
    Value,
    Values,
    is_closed,
    is_vague,
    merge,
)

MAX_FOLLOWED_OVERRIDES = 4
"""A call that may run more methods than this is taken to return anything besides."""


def may_differ(unit: Unit) -> bool:
    """Whether an override may return a class that has nothing but its shape in common with the overridden's."""
    return not unit.rules.static_types or unit.rules.protocols


def overrides(w: World, called: Values) -> Values:
    """The methods that may run in the place of these, where no declared type binds them to the same result."""
    if len(called) > MAX_FOLLOWED_OVERRIDES:
        return UNKNOWNS if any(map(_class_to_search, called)) else ()
    groups: list[Values] = []
    for method in called:
        if type(method) is Ref and (cls := _class_to_search(method)) is not None:
            if found := w.memo.get((cls, method.symbol), _overriding, w, cls, method.symbol):
                groups.append(tuple(Ref(each.symbol, method.receiver) if type(each) is Ref else each for each in found))
    return evaluation.values_of(w, merge(groups)) if groups else ()


def _class_to_search(method: Value) -> Symbol | None:
    """The class whose subclasses may override a method with another result, if there is one."""
    if type(method) is not Ref or not method.symbol.is_function or method.symbol.definition.type is not None:
        return None
    receiver, symbol = method.receiver, method.symbol
    instance = receiver.instance if type(receiver) is Class and not receiver.is_named else receiver
    return instance.cls if type(instance) is Instance and symbol.is_in_graph and may_differ(symbol.unit) else None


def _overriding(w: World, cls: Symbol, method: Symbol) -> Values:
    subclasses = hierarchy.subclasses(w, cls) if is_closed(evaluation.held_by(w, method)) else ()
    is_static = bool(method.flags & Flag.STATIC) and method.unit.rules.separate_statics
    found = merge([
        members.declared(w, each.cls, method.name, scopes.Want.CALLEE, is_static)
        if type(each) is Instance else UNKNOWNS
        for each in subclasses
    ])  # fmt: skip
    others = tuple(each for each in found if type(each) is not Ref or each.symbol is not method)
    return others if len(others) <= MAX_FOLLOWED_OVERRIDES else UNKNOWNS


def with_source(function: Symbol, declared: Values) -> Values:
    """A declared result, whose function types lead back to the function's code. A method's might be overridden."""
    if function.kind != Kind.FUNCTION or function.unit.is_stub or not function.unit.rules.static_types:
        return declared
    return tuple([
        Ref(each.symbol, each.receiver, each.bindings, returned_by=function) if _is_function_type(each) else each
        for each in declared
    ])  # fmt: skip


def without_source(returned: Values) -> Values:
    """The type of a result, which other values may have too."""
    return tuple([
        Ref(each.symbol, each.receiver, each.bindings) if type(each) is Ref and each.returned_by else each
        for each in returned
    ])  # fmt: skip


def _is_function_type(value: Value) -> TypeGuard[Ref]:
    return type(value) is Ref and value.symbol.is_function and not value.symbol.definition.is_symbol


def returned_functions(w: World, function: Symbol) -> Values:
    """What the code of a function returns, where its declared result is only a function type."""
    return w.memo.get((function, "returned functions"), _returned_functions, w, function)


def _returned_functions(w: World, function: Symbol) -> Values:
    returned = generics.detached(evaluation.evaluate(w, function.unit, function.definition.value or x.ANYTHING))
    return followed_to_source(w, returned)


def followed_to_source(w: World, values: Values) -> Values:
    """The values, with what a function's code returns in the place of the function type that it declares."""
    return merge([
        returned_functions(w, each.returned_by) if type(each) is Ref and each.returned_by else (each,)
        for each in values
    ])  # fmt: skip


def in_place_of_instance(w: World, instance: Value) -> Values:
    """The instances of other classes that constructing a class may give, by its allocator, metaclass or decorators."""
    if type(instance) is not Instance or declarations.is_outside(instance.cls):
        return ()
    return w.memo.get((instance.cls, "in place"), _in_place_of_instance, w, instance.cls)


def _in_place_of_instance(w: World, cls: Symbol) -> Values:
    allocator = cls.unit.rules.allocator
    found = members.declared(w, cls, allocator, scopes.Want.CALLEE, False) if allocator else ()
    makers = [each for each in found if type(each) is Ref]
    # What a library's allocator gives is not known either, and is an instance of the class.
    allocated = merge([evaluation.held_by(w, each.symbol) for each in makers if _returns_a_value(each.symbol)])
    may_be_anything = any(map(is_vague, allocated)) and not _has_library_base(w, cls)
    if allocator:
        makers += calls.signatures(w, members.metaclasses(w, cls))
    for decorator in cls.definition.decorators:
        given = calls.Arguments.of(w, cls.unit, (Class(Instance(cls), is_named=True),))
        makers += calls.signatures(w, calls.result(w, evaluation.evaluate(w, cls.unit, decorator), given))
    made = generics.detached(merge([evaluation.held_by(w, each.symbol) for each in makers]))
    others = tuple(
        each
        for each in made
        if type(each) is Instance
        and not declarations.is_outside(each.cls)
        and not hierarchy.as_ancestor(w, Instance(cls), each.cls)
    )
    return (*others, UNKNOWN) if may_be_anything else others


def _returns_a_value(allocator: Symbol) -> bool:
    """A constructor with no `return` is lowered with an unknown result, and gives the instance."""
    is_constructor = allocator.name == allocator.unit.rules.constructor_name
    return allocator.is_in_graph and not (is_constructor and allocator.definition.value == x.ANYTHING)


def _has_library_base(w: World, cls: Symbol) -> bool:
    root = hierarchy.root(w, cls)
    return any(
        type(each) is not Instance or (each.cls.unit.is_stub and each.cls is not root)
        for each in hierarchy.ancestors(w, cls)
    )


def through_decorators(w: World, function: Symbol, returned: Values) -> Values:
    """What a decorated function gives its callers, if its own code gives `returned`."""
    for decorator in reversed(function.definition.decorators):
        wrappers = w.memo.get((function, decorator), _wrappers, w, function, decorator)
        returned = merge([_through_wrapper(w, function, wrapper, returned) for wrapper in wrappers]) or returned
    return returned


def _wrappers(w: World, function: Symbol, decorator: Expr) -> Values:
    unit = function.unit
    return calls.result(w, evaluation.evaluate(w, unit, decorator), calls.Arguments.of(w, unit, (function.ref,)))


def _through_wrapper(w: World, function: Symbol, wrapper: Value, returned: Values) -> Values:
    if type(wrapper) is not Ref or not wrapper.symbol.is_function:
        return merge([returned, UNKNOWNS])  # most wrappers hand the result on, but nothing proves that this one does
    symbol = wrapper.symbol
    if symbol is function:
        return returned
    if symbol.definition.type is not None:
        declared = generics.detached(calls.declared_result(w, wrapper))
        return merge([returned, UNKNOWNS]) if any(map(is_vague, declared)) else declared
    groups = []
    for result in _options(symbol.unit, symbol.definition.value or x.NOTHING, MAX_LOCAL_HOPS):
        if _calls_a_parameter(w, symbol.unit, result):
            groups.append(returned)
        else:
            values = generics.substitute(evaluation.evaluate(w, symbol.unit, result), dict(wrapper.bindings))
            groups.append(tuple(UNKNOWN if is_vague(each) else each for each in generics.detached(values)))
    return merge(groups)


def _options(unit: Unit, value: Expr, hops: int) -> Iterator[Expr]:
    """The expressions that a value is one of, as far as locals lead."""
    if type(value) is x.Local and hops:
        yield from _options(unit, unit.slots[value.slot], hops - 1)
    elif type(value) is x.Union and hops:
        for option in value.options:
            yield from _options(unit, option, hops - 1)
    else:
        yield value


def _calls_a_parameter(w: World, unit: Unit, result: Expr) -> bool:
    """Whether a wrapper returns the result of the function that its decorator was given, or awaits it and does so."""
    if type(result) is x.Typed and type(result.name) is x.Standard and result.name.name in unit.rules.awaitables:
        awaited = [option for each in result.arguments for option in _options(unit, each, MAX_LOCAL_HOPS)]
        return all(type(each) is x.Await and _calls_a_parameter(w, unit, each.operand) for each in awaited)
    if type(result) is x.IfDefined:
        return all(_calls_a_parameter(w, unit, each) for each in _options(unit, result.otherwise, MAX_LOCAL_HOPS))
    if type(result) is not x.Call:
        return False
    called = evaluation.evaluate(w, unit, result.callee)
    return any(type(each) is CallerArgument or (type(each) is Ref and each.parameter is not None) for each in called)
