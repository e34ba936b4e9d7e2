"""The exports of a JavaScript module that a framework loads by its path."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from callsite.facts.definitions import Kind
from callsite.facts.expressions import ANYTHING, Call, Want
from callsite.facts.files import Site, Use
from callsite.resolve import evaluation, modules
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Ref, Values, project_symbols

DEFAULT = "default"
_FILE_START = Site(Use.READ, ANYTHING, 0, "", 0, 0, 0)


def exported(w: World, unit: Unit, *names: str) -> list[Symbol]:
    """Returns the symbols that a module exports under these names, wherever they are defined."""
    found = [each for name in names for each in modules.in_file(w, unit, name, Want.VALUE, False)]
    return project_symbols(found)


def handlers(w: World, unit: Unit, *names: str) -> list[Symbol]:
    """Returns these exports, each with the functions that it wraps, as in `GET = guarded(async () => ...)`."""
    found = exported(w, unit, *names)
    made = [(each.unit, each.definition.value) for each in found if each.kind == Kind.VARIABLE]
    for owner, value in made:
        for argument in value.arguments if type(value) is Call else ():
            if type(argument) is Call:
                made.append((owner, argument))
            else:
                found += runnable(evaluation.evaluate(w, owner, argument))
    return list(dict.fromkeys(found))


def use_exports(rows: ModelRows, unit: Unit, names: Iterable[str], reason: str, at: Site | None = None) -> None:
    """Says that a framework reads these exports. A symbol that is exported under another name may be renamed."""
    placements = {each.definition: each for each in rows.body.placements}
    for name in names:
        for symbol in exported(rows.w, unit, name):
            own = placements.get(symbol.definition.index) if symbol.unit is rows.unit else None
            rows.used_by_convention(symbol, at or own or _FILE_START, reason, by_name=symbol.name == name)


def use_own(rows: ModelRows, symbols: Collection[Symbol], reason: str) -> None:
    """Says that a framework reads, by their names, those of these symbols that the present file defines."""
    for placement in rows.body.placements if symbols else ():
        if (symbol := rows.unit.symbol(placement.definition)) in symbols:
            rows.used_by_convention(symbol, placement, reason)


def runnable(values: Values) -> list[Symbol]:
    """Returns the project's functions and classes among these values."""
    symbols = [each.symbol for each in values if type(each) is Ref and each.symbol.is_function]
    symbols += [each.instance.cls for each in values if type(each) is Class and type(each.instance) is Instance]
    return [symbol for symbol in symbols if symbol.is_in_graph]
