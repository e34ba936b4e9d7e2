"""What a web framework runs for all the routes of an application or a router, and of the routers inside it.

Each router is a channel. A route sends on its router's, and hooks, dependencies and middleware subscribe to it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Kind
from callsite.facts.expressions import Expr
from callsite.facts.files import Placement, Site
from callsite.resolve import calls, evaluation, modelled, scopes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref, project_symbols

MAX_STEPS = 8


def channels_of(rows: ModelRows, site: Site, router: Expr | None) -> list[str]:
    """Returns the channel of each router that an expression at a site may be."""
    scope = rows.unit.symbol(site.enclosing)
    return list(dict.fromkeys(_channels(rows.w, scope, router, MAX_STEPS))) if router is not None else []


def channels_of_receiver(rows: ModelRows, site: Site, call: x.Invocation) -> list[str]:
    return channels_of(rows, site, call.callee.owner) if type(call.callee) is x.Member else []


def channels_made_by(rows: ModelRows, site: Site, call: x.Invocation) -> list[str]:
    """Returns the channel of the router that a call makes, which is named after the variable that takes it."""
    for placement in rows.body.placements:
        symbol = rows.unit.symbol(placement.definition)
        if symbol.kind in DATA_KINDS and placement.start <= site.start < placement.end:
            return [_of_variable(symbol)]
    return channels_of(rows, site, call)


def decorator_calls(rows: ModelRows, placement: Placement) -> Iterator[tuple[Site, x.Invocation]]:
    sites = (rows.call_at(decorator.name_start) for decorator in placement.decorators)
    return ((site, site.call) for site in sites if site is not None and site.call is not None)


def add_served(rows: ModelRows, names: tuple[str, ...], application: str) -> None:
    """Says that a launcher finds the file's variables and factories of these names, if they give an `application`."""
    w, unit = rows.w, rows.unit
    for placement in rows.body.placements:
        symbol = unit.symbol(placement.definition)
        if symbol.name in names and symbol.parent.kind == Kind.MODULE and not symbol.is_class:
            held = evaluation.held_by(w, symbol)
            bases = [base for each in held if type(each) is Instance for base in modelled.outside_bases(w, each.cls)]
            if any(type(each) is Outside and re.fullmatch(application, each.name) for each in (*held, *bases)):
                rows.used_by_convention(symbol, placement, "gives the application that a server looks for by name")


def _channels(w: World, scope: Symbol, expr: Expr, steps: int) -> Iterator[str]:
    unit = scope.unit
    if not steps:
        return
    match expr:
        case x.Local(slot):
            yield from _channels(w, scope, unit.slots[slot], steps - 1)
        case x.Union(options):
            yield from (each for option in options for each in _channels(w, scope, option, steps - 1))
        case x.Name() | x.Member():
            for named in scopes.named(w, unit, expr, scopes.Want.VALUE):
                if type(named) is Ref and named.symbol.kind in DATA_KINDS:
                    yield from _held_by(w, named.symbol, steps - 1)
        case x.Call():
            factories = _factories(w, unit, expr)
            for factory in factories:
                yield from _channels(w, factory, factory.definition.value or x.NOTHING, steps - 1)
            if not factories:
                yield _of_local(scope, expr)


def _held_by(w: World, variable: Symbol, steps: int) -> list[str]:
    value = variable.definition.value or x.NOTHING
    is_made_here = type(value) is x.Call and not _factories(w, variable.unit, value)
    return ([] if is_made_here else list(_channels(w, variable, value, steps))) or [_of_variable(variable)]


def _factories(w: World, unit: Unit, call: x.Call) -> list[Symbol]:
    called = calls.callees(w, unit, call.callee)
    return project_symbols(called)


def _of_variable(variable: Symbol) -> str:
    return f"router {variable.unit.path}#{variable.definition.key}"


def _of_local(scope: Symbol, made: x.Call) -> str:
    """A local has no lasting name, so its router goes by the outermost function and by the strings that it is given."""
    while scope.is_nested:
        scope = scope.parent
    strings = [each.text for each in made.arguments if type(each) is x.Literal]
    return f"{_of_variable(scope)} {made.keywords} {strings}"
