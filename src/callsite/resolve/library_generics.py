"""The type arguments of the generic objects that a library makes.

Declarations are written for programs whose types are checked. In any other, code may put something else in a container
than what it was made from, so a type argument that was only inferred does not say all that the container holds.
"""

from __future__ import annotations

from callsite.facts.definitions import Flag
from callsite.resolve import amendments, calls, generics, hierarchy, inference, literal_types
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWNS, Class, Instance, Ref, TypeVariable, Value, Values, merge


def allocated(w: World, cls: Symbol, arguments: calls.Arguments) -> Values:
    """What calling a library's generic class gives, if it declares that with an allocator alone."""
    rules = cls.unit.rules
    if not rules.allocator or w.own_members(cls, rules.constructor_name or cls.name):
        return ()
    own = Class(hierarchy.own_instance(w, cls))
    typed = tuple(Ref(each, own) for each in w.own_members(cls, rules.allocator) if each.definition.type is not None)
    groups: list[Values] = []
    for allocator in literal_types.choose(w, typed, arguments) if len(typed) > 1 else typed:
        if type(allocator) is Ref:
            made = calls.declared_result(w, allocator)
            filled = inference.for_call(w, allocator, arguments, list(generics.free_variables(made)), {})
            groups.append(generics.substitute(made, filled))
    return merge(groups)


def as_constructed(w: World, made: Value) -> Value:
    """A new instance of a standard class, which may come to hold anything in the places that its methods fill."""
    if type(made) is not Instance or not made.cls.unit.is_bundled:
        return made
    return _opened(made, _filled_positions(w, made.cls))


def as_returned(w: World, declared: Value) -> Value:
    """A standard function's declared result. A container of what it was given may come to hold anything."""
    if type(declared) is not Instance or declared.cls.unit.is_library or not declared.has_free_variables:
        return declared
    whole = amendments.amended_class(w, declared.cls)
    inferred = [at for at, held in enumerate(declared.arguments) if any(map(_is_unbounded, held))]
    return _opened(declared, tuple(at for at in _filled_positions(w, whole) if at in inferred)) if whole else declared


def _is_unbounded(value: Value) -> bool:
    return type(value) is TypeVariable and value.symbol.definition.bound is None


def _opened(made: Instance, positions: tuple[int, ...]) -> Instance:
    if not positions:
        return made
    held = [merge([each, UNKNOWNS]) if at in positions else each for at, each in enumerate(made.arguments)]
    return Instance(made.cls, tuple(held))


def _filled_positions(w: World, cls: Symbol) -> tuple[int, ...]:
    """Those of a class's type parameters of which one of its methods takes a value."""
    return w.memo.get((cls, "filled positions"), _find_filled_positions, w, cls)


def _find_filled_positions(w: World, cls: Symbol) -> tuple[int, ...]:
    taken = {
        value
        for method in w.all_own_members(cls)
        if not method.flags & Flag.CONSTRUCTOR
        for index in range(len(method.definition.parameters))
        for value in calls.own_parameter_type(w, method, index)
    }
    return tuple(at for at, variable in enumerate(hierarchy.type_parameters(w, cls)) if variable in taken)
