"""Joins one family's flow forms to the graph's symbols and sites."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Protocol

from callsite.facts.flow import FlowForm, place
from callsite.features.flow.analysis.program import OUTSIDE, Program, Symbol, Unit
from callsite.schema.tables import codes
from callsite.schema.vocabulary import RelationKind

Row = tuple[Any, ...]
_IMPORTS, _EXTENDS, _IMPLEMENTS, _OVERRIDES = (
    codes(RelationKind)[kind] for kind in ("imports", "extends", "implements", "overrides")
)


class Graph(Protocol):
    """The rows of `flow.rows.FlowRows`."""

    def symbols(self, path: str) -> Iterable[Row]: ...
    def symbol(self, symbol_id: int) -> Row | None: ...
    def relations(self, file_id: int) -> Iterable[Row]: ...
    def open_sites(self, file_id: int) -> Iterable[Row]: ...


def load(graph: Graph, files: Iterable[tuple[int, str, bool, bytes]]) -> Program:
    """`files` has the id, the path, whether it is a test, and the form of each."""
    symbols: dict[int, Symbol] = {}
    units: dict[int, Unit] = {}
    for file_id, path, is_test, form in files:
        rows = list(graph.symbols(path))
        own = [_symbol(row) for row in rows]
        symbols.update((symbol.id, symbol) for symbol in own)
        unit = units[file_id] = Unit(path, own[0], FlowForm.from_bytes(form), bool(is_test))
        for row, symbol in zip(rows[1:], own[1:], strict=True):
            symbol.parent = symbols.get(row[5])
            unit.sites.setdefault(symbol.at, []).append(symbol)
    for file_id, unit in units.items():
        _add_sites(graph, file_id, unit, symbols)
    return Program(list(units.values()), symbols)


def _symbol(row: Row) -> Symbol:
    symbol_id, kind, name, qualified_name, path, _, flags, line, column, start, start_column, end, end_column = row
    if line is None:
        return Symbol(symbol_id, kind, name, qualified_name, path)
    places = place(line, column), place(start, start_column), place(end, end_column)
    return Symbol(symbol_id, kind, name, qualified_name, path, *places, flags or 0)


def _add_sites(graph: Graph, file_id: int, unit: Unit, symbols: dict[int, Symbol]) -> None:
    sites = unit.sites
    for kind, start_id, target_id, line, column, is_guess, passes_receiver in graph.relations(file_id):
        at, target = place(line or 0, column or 0), symbols.get(target_id)
        if target is None and (row := graph.symbol(target_id)) and row[1] == OUTSIDE:
            target = symbols[target_id] = _symbol(row)
        if target is None or is_guess:
            # A target with no form is code that is not followed.
            _leave_open(unit, kind, symbols.get(start_id), at)
        elif kind in (_EXTENDS, _IMPLEMENTS, _OVERRIDES):
            if start := symbols.get(start_id):
                _inherit(start, target, is_member=kind == _OVERRIDES)
        else:
            if kind == _IMPORTS:
                unit.imports.setdefault(line, []).append(target)
            if at not in sites:
                sites[at] = [target]
            elif target not in sites[at]:
                sites[at].append(target)
            if passes_receiver:
                unit.passing_receiver.add(at)
    for kind, start_id, line, column in graph.open_sites(file_id):
        _leave_open(unit, kind, symbols.get(start_id), place(line, column))


def _inherit(heir: Symbol, base: Symbol, *, is_member: bool) -> None:
    if not is_member:
        heir.bases.append(base)
        base.heirs.append(heir)
    elif base.kind == OUTSIDE:
        heir.overrides_outside = True
    else:
        base.overriders.append(heir)


def _leave_open(unit: Unit, kind: int, start: Symbol | None, at: int) -> None:
    if kind not in (_EXTENDS, _IMPLEMENTS):
        unit.open_sites.add(at)
    elif start:
        start.has_unknown_base = True
