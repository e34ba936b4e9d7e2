"""Routers and procedures. A client has its router's keys, so it is kept as that router."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.expressions import Want
from callsite.models.script_literals import Source
from callsite.resolve import evaluation, members
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import MISSING, Instance, Outside, Ref, Value, Values

ROUTER = "@trpc/server.Router"
"""It holds the objects that have its keys."""
PROCEDURES = {f"@trpc/server.{kind.title()}Procedure": kind for kind in ("query", "mutation", "subscription")}
"""Each holds its handler."""
MAX_NESTING = 8


def router_of(parts: Values) -> Outside:
    """Returns the router that has the keys of all these objects and routers."""
    records = (each.arguments[0] if is_router(each) and type(each) is Outside else (each,) for each in parts)
    held = tuple(dict.fromkeys(record for group in records for record in group))
    return Outside(ROUTER, is_instance=True, carries=True, arguments=(held,))


def is_router(value: Value) -> bool:
    return type(value) is Outside and value.name == ROUTER and bool(value.arguments)


def procedures_among(values: Values) -> list[Outside]:
    return [each for each in values if type(each) is Outside and each.name in PROCEDURES and each.arguments]


def entry(w: World, unit: Unit, router: Outside, key: str) -> Values:
    return tuple(
        each for each in members.of_values(w, unit, router.arguments[0], key, Want.VALUE) if each is not MISSING
    )


def declarations(w: World, named: Values) -> list[Symbol]:
    """Returns the symbols of procedures. A key that only names a procedure is none, and stands for that variable."""
    found = []
    for symbol in (each.symbol for each in named if type(each) is Ref):
        if symbol.is_in_graph:
            found.append(symbol)
        elif (value := symbol.definition.value) is not None:
            found += [each.symbol for each in Source(w, symbol.unit, value).named() if type(each) is Ref]
    return [each for each in found if each.is_in_graph]


def walk(w: World, unit: Unit, router: Outside, above: tuple[str, ...] = ()) -> Iterator[tuple[str, Outside, Values]]:
    """Yields each procedure in a router with its whole path, and with the key that holds it."""
    for key in dict.fromkeys(_keys(w, router.arguments[0], MAX_NESTING)) if len(above) < MAX_NESTING else ():
        w.memo.spent = 0
        named = entry(w, unit, router, key)
        values = evaluation.values_of(w, named)
        yield from ((".".join((*above, key)), each, named) for each in procedures_among(values))
        if inner := tuple(each for each in values if is_router(each) or _is_literal(each)):
            yield from walk(w, unit, router_of(inner), (*above, key))


def _is_literal(value: Value) -> bool:
    return type(value) is Instance and not value.cls.definition.is_symbol and not value.cls.unit.is_stub


def _keys(w: World, records: Values, depth: int) -> Iterator[str]:
    for record in records if depth else ():
        if type(record) is Instance:
            yield from w.member_names(record.cls)
            for spread in record.cls.definition.spreads:
                yield from _keys(w, evaluation.evaluate(w, record.cls.unit, spread), depth - 1)
