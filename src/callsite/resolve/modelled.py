"""Which frameworks' hooks have a say about a class, a field or a parameter."""

from __future__ import annotations

from callsite.resolve import hierarchy
from callsite.resolve.hooks import Hooks, first_answer
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values


def outside_bases(w: World, cls: Symbol) -> list[Outside]:
    """Returns the ancestors of a class that lie in libraries, in the order of lookup."""
    return [each for each in hierarchy.ancestors(w, cls) if type(each) is Outside] if cls.definition.bases else []


def hooks_of_class(w: World, cls: Symbol) -> tuple[Hooks, ...]:
    """Returns the hooks of the frameworks in which a class has a base."""
    if not cls.definition.bases or cls.unit.is_stub or not w.has_models(cls.unit):
        return ()
    return w.memo.get((cls, "hooks"), _hooks_of_class, w, cls)


def _hooks_of_class(w: World, cls: Symbol) -> tuple[Hooks, ...]:
    return tuple(dict.fromkeys(each for base in outside_bases(w, cls) for each in w.hooks_for(cls.unit, base.name)))


def with_type_arguments(w: World, unit: Unit, named: Value, arguments: tuple[Values, ...]) -> Value:
    """Only a model can tell what a library's class does with its type arguments, so no other class keeps them."""
    return named.holding(arguments) if type(named) is Outside and w.hooks_for(unit, named.name) else named


def missing_member(w: World, instance: Instance, receiver: Value, name: str) -> Values | None:
    hooks = hooks_of_class(w, instance.cls)
    return first_answer(hooks, lambda each: each.missing_member(w, instance, receiver, name)) if hooks else None


def attribute(w: World, found: Ref, held: Values) -> Values | None:
    field = found.symbol
    hooks = hooks_of_class(w, field.parent)
    for value in (*held, found.receiver):
        if type(value) is Outside:
            hooks += w.hooks_for(field.unit, value.name)
    return first_answer(dict.fromkeys(hooks), lambda each: each.attribute(w, found, held)) if hooks else None


def parameter(w: World, function: Symbol, position: int) -> Values | None:
    hooks = function.unit.hooks + (hooks_of_class(w, function.parent) if function.parent.is_class else ())
    return first_answer(hooks, lambda each: each.parameter(w, function, position)) if hooks else None
