"""Joins one family's flow forms to the graph's symbols and sites."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Protocol

from callsite.facts.definitions import Kind
from callsite.facts.flow import FlowForm, place
from callsite.features.flow.analysis.program import OUTSIDE, Program, Symbol, Unit
from callsite.features.flow.rows import SymbolRow
from callsite.schema.keys import id_from_text
from callsite.schema.tables import codes
from callsite.schema.vocabulary import RelationKind

Row = tuple[Any, ...]
_IMPORTS, _EXTENDS, _IMPLEMENTS, _OVERRIDES = (
    codes(RelationKind)[kind] for kind in ("imports", "extends", "implements", "overrides")
)


class Graph(Protocol):
    """The rows of `flow.rows.FlowRows`."""

    def symbols(self, path: str) -> list[SymbolRow]: ...
    def symbol(self, symbol_id: int) -> SymbolRow | None: ...
    def relations(self, file_id: int) -> Iterable[Row]: ...
    def open_sites(self, file_id: int) -> Iterable[Row]: ...


def load(graph: Graph, files: Iterable[tuple[int, str, bool, bytes]]) -> Program:
    """`files` has the id, the path, whether it is a test, and the form of each."""
    symbols: dict[int, Symbol] = {}
    units: dict[int, Unit] = {}
    rows: list[SymbolRow] = []
    for file_id, path, is_test, form in files:
        own = graph.symbols(path)
        rows += own
        file, *inside = map(_symbol, own)
        symbols.update((symbol.id, symbol) for symbol in (file, *inside))
        unit = units[file_id] = Unit(path, file, FlowForm.from_bytes(form), bool(is_test))
        for symbol in inside:
            unit.sites.setdefault(symbol.at, []).append(symbol)
    for row in rows:
        _place_in_hierarchy(row, symbols)
    for file_id, unit in units.items():
        _add_sites(graph, file_id, unit, symbols)
    return Program(list(units.values()), symbols)


def _symbol(row: SymbolRow) -> Symbol:
    symbol = Symbol(row.id, row.kind, row.name, row.qualified_name, row.path)
    if row.name_line is not None:
        symbol.at = place(row.name_line, row.name_column)
        symbol.start = place(row.start_line, row.start_column)
        symbol.end = place(row.end_line, row.end_column)
        symbol.flags = row.flags or 0
    return symbol


def _place_in_hierarchy(row: SymbolRow, symbols: dict[int, Symbol]) -> None:
    """A class in a file that has no flow form is not among the symbols, and is left out."""
    symbol = symbols[row.id]
    if row.kind == Kind.METHOD and row.owner_id is not None and row.owner_id in symbols:
        symbol.parent = symbols[row.owner_id]
    else:
        symbol.parent = symbols.get(row.parent_id)
    if row.ancestor_ids:
        ids = map(id_from_text, row.ancestor_ids.split("\t"))
        symbol.ancestors = [symbols[id] for id in ids if id in symbols]


def _add_sites(graph: Graph, file_id: int, unit: Unit, symbols: dict[int, Symbol]) -> None:
    sites = unit.sites
    for kind, start_id, target_id, line, column, is_guess, passes_receiver in graph.relations(file_id):
        at, target = place(line or 0, column or 0), symbols.get(target_id)
        if target is None and (row := graph.symbol(target_id)) and row.kind == OUTSIDE:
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
