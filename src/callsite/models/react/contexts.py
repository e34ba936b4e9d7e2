"""Contexts, from each provider's value to each consumer.

Where a context declares its type, consumers use that type's members, and a provider's functions implement them.
Where it does not, providers publish their values, and the late pass gives those to the consumers.
"""

from __future__ import annotations

from contextlib import suppress

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import Site
from callsite.models.es_modules import runnable
from callsite.resolve import evaluation, members, scopes, summaries
from callsite.resolve.calls import Arguments
from callsite.resolve.memo import LIMITS
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import FROM_CALLERS, UNKNOWN, Instance, Ref, Value, Values, is_ours, is_vague, merge


def consumed(w: World, arguments: Arguments) -> Values | None:
    """Returns what `useContext` or `use` gives, or None if the argument is no context."""
    if not any(map(_is_context, arguments[0])):
        return None
    held = _held(arguments[0])
    if held and all(map(_is_declared, held)):
        return held
    known = tuple(each for each in held if not is_vague(each))
    if not w.is_late:
        return (*known, FROM_CALLERS)
    channels = _channels(w, arguments.unit, arguments.exprs[0])
    provided = [summaries.at_address(w, address) for channel in channels for address in w.summarised(channel)]
    return merge([known, tuple(Instance(each) if each.is_class else each.ref for each in provided if each), (UNKNOWN,)])


def add_provider(rows: ModelRows, site: Site, element: x.Invocation) -> None:
    """Adds what follows from `<Context.Provider value={...}>`."""
    if type(element.callee) is x.Member:
        _add_value(rows, site, element, element.callee.owner)
    else:
        _add_value(rows, site, element, x.ANYTHING)


def add_bare_providers(rows: ModelRows) -> None:
    """Adds what follows from each `<Context value={...}>`, which React 19 allows."""
    for site in rows.body.sites:
        if (element := site.call) is not None and _has_value(rows.unit, element):
            rows.w.memo.spent = 0
            with suppress(*LIMITS):
                if any(map(_is_context, evaluation.evaluate(rows.w, rows.unit, element.callee))):
                    _add_value(rows, site, element, element.callee)


def _has_value(unit: Unit, element: x.Invocation) -> bool:
    props = element.arguments[0] if element.arguments else None
    if type(props) is not x.Typed or type(props.name) is not x.Defined:
        return False
    return "value" in (unit.definitions[props.name.definition].members or ())


def _add_value(rows: ModelRows, site: Site, element: x.Invocation, context: x.Expr) -> None:
    w, unit = rows.w, rows.unit
    if not _has_value(unit, element):
        return
    given = evaluation.evaluate(w, unit, x.Member(element.arguments[0], "value"))
    objects = [each for each in given if type(each) is Instance and is_ours(each)]
    for channel in _channels(w, unit, context):
        for symbol in (*(each.cls for each in objects), *runnable(given)):
            rows.subscribe(channel, symbol)
    types = tuple(each for each in _held(evaluation.evaluate(w, unit, context)) if is_ours(each))
    for value in objects if types else ():
        for name in w.member_names(value.cls):
            functions = runnable(evaluation.member_values(w, unit, (value,), name))
            for member in members.of_values(w, unit, types, name, x.Want.CALLEE) if functions else ():
                _add_implementations(rows, site, functions, member)


def _add_implementations(rows: ModelRows, site: Site, functions: list[Symbol], member: Value) -> None:
    for function in functions:
        if type(member) is Ref and function.is_function and function is not member.symbol:
            rows.stands_in(site, function, member.symbol)


def _is_context(value: Value) -> bool:
    return type(value) is Instance and value.cls.unit.is_stub and value.cls.outside_name == "react.Context"


def _held(contexts: Values) -> Values:
    return merge([
        each.arguments[0] if type(each) is Instance and _is_context(each) and each.arguments else (UNKNOWN,)
        for each in contexts
    ])  # fmt: skip


def _is_declared(value: Value) -> bool:
    """Whether it is a type, and not merely a default value that a provider will replace with another."""
    if type(value) is Instance:
        return value.cls.kind != Kind.CLASS or value.cls.definition.is_symbol
    return not is_vague(value) and not runnable((value,))


def _channels(w: World, unit: Unit, context: x.Expr) -> list[str]:
    """Returns the name under which the values of the variable that an expression names are published."""
    named = unit.slots[context.slot] if type(context) is x.Local else context
    found = scopes.named(w, unit, named, x.Want.VALUE) if type(named) in (x.Name, x.Member) else ()
    return [f"react context {summaries.address(each.symbol)}" for each in found if type(each) is Ref]
