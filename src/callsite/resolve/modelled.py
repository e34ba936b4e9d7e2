"""Which frameworks' hooks have a say about a class, a field or a parameter."""

from __future__ import annotations

from collections.abc import Iterable

from callsite.facts import expressions as x
from callsite.facts.definitions import ANNOTATED_ALIASES, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import shared_key
from callsite.resolve import evaluation, hierarchy, scopes
from callsite.resolve.hooks import Hooks, first_answer
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Value, Values, merge

_MARKS = frozenset({x.Call, x.Local, x.Name, x.Member})
"""The kinds of expression that may be a framework's object."""
_ANNOTATED_ALIASES = shared_key(ANNOTATED_ALIASES, "")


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


def read(w: World, unit: Unit, values: Values) -> Values:
    """Returns what reading these members gives, where a model knows more of one than its name."""
    return merge([_read(w, unit, each) if type(each) is Outside else (each,) for each in values])


def _read(w: World, unit: Unit, member: Outside) -> Values:
    return first_answer(w.hooks_for(unit, member.name), lambda each: each.read(w, unit, member)) or (member,)


def proxied(w: World, unit: Unit, proxy: Outside) -> Values:
    return first_answer(w.hooks_for(unit, proxy.name), lambda each: each.proxied(w, unit, proxy)) or ()


def missing_member(w: World, instance: Instance, receiver: Value, name: str, want: int) -> Values | None:
    if not (hooks := hooks_of_class(w, instance.cls) + instance.cls.unit.hooks):
        return None
    found = first_answer(hooks, lambda each: each.missing_member(w, instance, receiver, name))
    return magic_member(w, instance, receiver, name, want, ()) if found is None else found


def magic_member(
    w: World, instance: Instance, receiver: Value, name: str, want: int, documented: Values
) -> Values | None:
    hooks = hooks_of_class(w, instance.cls)
    return first_answer(hooks, lambda each: each.magic_member(w, instance, receiver, name, want, documented))


def declared_result(w: World, function: Symbol, declared: Values) -> Values | None:
    match declared:
        case (Outside(arguments=()) as bare,):
            hooks = w.hooks_for(function.unit, bare.name)
            return first_answer(hooks, lambda each: each.declared_result(w, function, bare))
    return None


def required_result(w: World, method: Ref) -> Values:
    """Returns what a framework requires of a method's result, because of a base of the class that it is called on."""
    receiver, unit = method.receiver, method.symbol.unit
    if type(receiver) is not Instance or not hooks_of_class(w, receiver.cls):
        return ()
    for base in outside_bases(w, receiver.cls):
        for hooks in w.hooks_for(unit, base.name):
            if required := hooks.required_result(w, unit, f"{base.name}.{method.symbol.name}"):
                return required
    return ()


def attribute(w: World, found: Ref, held: Values) -> Values | None:
    field = found.symbol
    hooks = hooks_of_class(w, field.parent)
    for value in (*held, found.receiver):
        if type(value) is Outside:
            hooks += w.hooks_for(field.unit, value.name)
    return first_answer(dict.fromkeys(hooks), lambda each: each.attribute(w, found, held)) if hooks else None


def parameter(w: World, function: Symbol, position: int) -> Values | None:
    hooks = function.unit.hooks + (hooks_of_class(w, function.parent) if function.parent.is_class else ())
    if function.definition.decorators:
        hooks += w.memo.get((function, "hooks"), _hooks_of_decorators, w, function)
    if (default := function.definition.parameters[position].default) is not None:
        hooks += _hooks_of_marks(w, function.unit, [default])
    return first_answer(hooks, lambda each: each.parameter(w, function, position)) if hooks else None


def _hooks_of_decorators(w: World, function: Symbol) -> tuple[Hooks, ...]:
    called = [each.callee if type(each) is x.Call else each for each in function.definition.decorators]
    return _hooks_of_marks(w, function.unit, called)


def hooks_of_parameters(w: World, function: Symbol) -> tuple[Hooks, ...]:
    """Returns the hooks of the frameworks whose objects are a parameter's default, or annotate its type."""
    unit, hooks = function.unit, list[Hooks]()
    for each in function.definition.parameters:
        if each.metadata or type(each.default) in _MARKS:
            hooks += _hooks_of_marks(w, unit, [*each.metadata, each.default or x.NOTHING])
        if each.type is not None and w.publishers(_ANNOTATED_ALIASES):
            hooks += _hooks_of_type(w, unit, each.type)
    return tuple(dict.fromkeys(hooks))


def _hooks_of_marks(w: World, unit: Unit, marks: Iterable[Expr]) -> tuple[Hooks, ...]:
    values = [value for mark in marks if type(mark) in _MARKS for value in evaluation.evaluate(w, unit, mark)]
    return tuple(each for value in values if type(value) is Outside for each in w.hooks_for(unit, value.name))


def _hooks_of_type(w: World, unit: Unit, declared: Expr | None) -> tuple[Hooks, ...]:
    return tuple(
        each for alias in aliases_in(w, unit, declared) for each in w.memo.get((alias, "hooks"), _of_alias, w, alias)
    )


def _of_alias(w: World, alias: Symbol) -> tuple[Hooks, ...]:
    definition = alias.definition
    return _hooks_of_marks(w, alias.unit, definition.metadata) + _hooks_of_type(w, alias.unit, definition.target)


def aliases_in(w: World, unit: Unit, declared: Expr | None) -> list[Symbol]:
    """Returns the project's type aliases that a type, or an option of it, is written with."""
    match declared:
        case x.Union(options):
            return [alias for option in options for alias in aliases_in(w, unit, option)]
        case x.IfBinds(then=meant) | x.IfDefined(otherwise=meant):
            return aliases_in(w, unit, meant)
        case x.Typed(name):
            named = [each.symbol for each in scopes.named(w, unit, name, scopes.Want.TYPE) if type(each) is Ref]
            return [each for each in named if each.kind == Kind.TYPE and each.is_in_graph]
    return []
