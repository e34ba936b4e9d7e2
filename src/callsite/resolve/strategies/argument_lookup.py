"""Argument-dependent lookup: a call of a bare name also finds the functions in its arguments' namespaces."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag, Kind
from callsite.facts.files import BY_ARGUMENT, shared_key
from callsite.resolve import calls, hierarchy, overloads, scopes
from callsite.resolve.strategies import linkage, operators
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, TypeVariable, Value, Values, is_ours, is_vague, merge


def extended(w: World, callee: x.Expr, named: Values, arguments: calls.Arguments) -> Values:
    """What scopes give for a callee, with the functions that only its arguments lead to. An operator's must fit."""
    name = _bare_name(arguments.unit, callee)
    if name is None or any(map(_ends_the_search, named)):
        return named
    found = _with_associated(w, name, named, arguments)
    return found if name.isidentifier() else operators.applicable(w, found, arguments)[0]


def _with_associated(w: World, name: str, named: Values, arguments: calls.Arguments) -> Values:
    unit = arguments.unit
    declared = w.memo.get((unit, BY_ARGUMENT, name), _declared, w, unit, name)
    others = [function for function in declared if function.ref not in named]
    if not others:
        return named
    arguments.has_chosen = True
    given = [value for position in range(len(arguments.exprs)) for value in arguments[position]]
    associated = {namespace for value in given for namespace in _associated(w, value)}
    certain = {
        _namespace_around(function)
        for function in others
        if _namespace_around(function) in associated and overloads.applies(w, function.ref, arguments) is not False
    }
    possible = {_namespace_around(function) for function in others if _may_be_reached(w, function, arguments)}
    found = [linkage.visible(w, unit, namespace, name, scopes.Want.CALLEE) for namespace in sorted(certain | possible)]
    functions = tuple([each for group in found for each in group if _is_free_function(each)])
    if certain and functions:
        # A library's namesake knows nothing of the project's class, so it is a template, and loses.
        named = tuple([each for each in named if type(each) is Ref and not each.symbol.unit.is_stub])
    return merge([named, functions])


def _bare_name(unit: Unit, callee: x.Expr) -> str | None:
    """The callee's name, unless it is qualified or a variable's. A block may import it, as `using std::swap` does."""
    if type(callee) is x.Local and type(held := unit.slots[callee.slot]) is x.Defined:
        imported = unit.definitions[held.definition]
        return imported.name if imported.kind == Kind.ALIAS else None
    return callee.name if type(callee) is x.Name else None


def _is_free_function(value: Value) -> bool:
    return type(value) is Ref and value.symbol.kind == Kind.FUNCTION


def _ends_the_search(value: Value) -> bool:
    """A method, a variable, a class or a macro of the name is all that the call can mean."""
    return type(value) is Ref and not _is_free_function(value)


def _declared(w: World, unit: Unit, name: str) -> tuple[Symbol, ...]:
    """The functions of this name that take a class. A header's templates see what its includers declare."""
    functions = w.published(shared_key(BY_ARGUMENT, name), unit.language.family)
    if not functions or unit.definitions[0].flags & Flag.HEADER:
        return tuple(functions)
    included = linkage.included_by(w, unit)
    return tuple([function for function in functions if function.unit.path in included])


def _associated(w: World, value: Value) -> Iterator[str]:
    """The namespaces of a value's class, of that class's bases, and of its template arguments."""
    if type(value) is not Instance:
        return
    for ancestor in hierarchy.ancestors(w, value.cls):
        if type(ancestor) is Instance and is_ours(ancestor):
            yield _namespace_around(ancestor.cls)
    for argument in value.arguments:
        for each in argument:
            yield from _associated(w, each)


def _namespace_around(symbol: Symbol) -> str:
    while True:
        symbol = symbol.parent
        match symbol.definition.wildcards:
            case (x.Namespace(name=name), *_) if symbol.kind == Kind.NAMESPACE and not symbol.is_nested:
                return name
        if symbol.kind == Kind.MODULE:
            return ""


def _may_be_reached(w: World, function: Symbol, arguments: calls.Arguments) -> bool:
    """Whether an argument of an unknown type may be of the project's class that the function takes there."""
    for position, index in enumerate(arguments.match(function.ref)):
        if index is not None and any(map(_may_be_any_class, arguments[position])):
            if any(map(_mentions_our_class, calls.own_parameter_type(w, function, index))):
                return overloads.applies(w, function.ref, arguments) is not False
    return False


def _may_be_any_class(value: Value) -> bool:
    return is_vague(value) or type(value) is TypeVariable or (type(value) is Outside and value.carries)


def _mentions_our_class(value: Value) -> bool:
    if type(value) is not Instance:
        return False
    return is_ours(value) or any(_mentions_our_class(each) for argument in value.arguments for each in argument)
