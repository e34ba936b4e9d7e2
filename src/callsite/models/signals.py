"""Signals, as Django and blinker both have them: sending one runs the receivers that are connected to it.

A signal is known by the variable that holds it, or by its outside name. A receiver may ask for one sender only.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import Site
from callsite.models import python_names as names
from callsite.models.written import argument
from callsite.resolve import calls, evaluation, scopes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.summaries import address
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Outside, Ref

_SOME_SENDER = "?"
"""A sender that is not known, and so may be the one that any receiver asks for."""


def signals_in(w: World, unit: Unit, expr: Expr | None, steps: int = names.MAX_STEPS) -> Iterator[str]:
    """Yields a name for each signal that an expression is or lists."""
    for item in names.items(unit, expr) if steps else ():
        if type(item) is x.Call:
            yield from _named_signal(w, unit, item)
            continue
        for found in scopes.named(w, unit, item, Want.VALUE):
            if type(found) is Outside:
                yield found.name
            elif type(found) is Ref:
                held = found.symbol
                yield from list(signals_in(w, held.unit, held.definition.value, steps - 1)) or [address(held)]


def _named_signal(w: World, unit: Unit, call: x.Call) -> Iterator[str]:
    """Wherever `blinker.signal` is given the same name, it returns the same signal."""
    if any(type(each) is Outside and each.name == "blinker.signal" for each in calls.callees(w, unit, call.callee)):
        yield from (f"named {text}" for text in names.texts(w, unit, argument(call, 0, "name")))


def signals_called(rows: ModelRows, call: x.Invocation) -> list[str]:
    """Returns the signals whose method a call is of."""
    return list(signals_in(rows.w, rows.unit, call.callee.owner)) if type(call.callee) is x.Member else []


def senders_in(w: World, unit: Unit, expr: Expr | None) -> list[str]:
    """Returns a name for each class that is given as a sender, or none if the sender may be something else."""
    values = evaluation.evaluate(w, unit, expr) if expr else ()
    are_named = all(type(each) is Class and each.is_named for each in values)
    return list(map(address, names.classes(values))) if are_named else []


def functions_in(w: World, unit: Unit, expr: Expr | None) -> list[Symbol]:
    if type(expr) is x.Defined:
        return [unit.symbol(expr.definition)]
    return [each.symbol for each in calls.signatures(w, evaluation.evaluate(w, unit, expr))] if expr else []


def connect(rows: ModelRows, signals: Iterable[str], receivers: list[Symbol], senders: list[str]) -> None:
    for signal in signals:
        for sender in [*senders, _SOME_SENDER] if senders else [""]:
            for receiver in receivers:
                rows.subscribe(f"signal {signal} {sender}", receiver)


def send(rows: ModelRows, site: Site, signals: Iterable[str], senders: list[str]) -> None:
    for signal in signals:
        for sender in ("", *(senders or [_SOME_SENDER])):
            rows.send(f"signal {signal} {sender}", site)
