"""The rows that a file's facts become. They are plain tuples, on their way from a worker to the store.

Ids are `schema.keys.object_id`s, vocabulary values are plain strings, and lines and columns start at 1.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

from callsite.facts.definitions import FUNCTION_KINDS, Definition, Flag, Passing
from callsite.facts.files import FileFacts
from callsite.schema.keys import file_key, object_id, symbol_key

SymbolRow = tuple[int, int, str, str, str, str, int, int, int, int, int, int, str | None, str | None, str | None, int]
"""id, enclosing object's id, local key, symbol kind, name, qualified name, name line and column, start line and
column, end line and column, signature, docstring, `parameter_list`, and `Flag` bits."""

CallDetail = tuple[int, tuple[str, ...], bool, bool]
"""Argument count (keywords included), keyword names, whether an argument is spread, and whether the receiver is
given as the first argument, as in `Base.method(self)`."""

RelationRow = tuple[str, int, int, str, int, int, int, int, int, int, str, str, Any]
"""Relation kind, in, out, name, line, column, start line and column, end line and column, resolution, confidence,
and a detail: a `CallDetail` for `calls` and `instantiates`, an `ImportDetail` for `imports`, True for
`references` that name a type, else None.

`in` is an object of the file that holds the site, except for `overrides` and structural `implements`: a class can
make one inherited method override another."""

OpenRow = tuple[str, int, str, int, int, int, int, int, int, str, Any]
"""A site whose targets are not all known: relation kind, in, name, the six positions, `OpenReason`, and the detail.

It may also have `overload` relations, for the targets that are known."""

OutsideRow = tuple[int, str, str, str]
"""A name outside the project: id, language family, dotted name, and package."""

_MARKS = {Passing.REST: "*", Passing.KEYWORD_REST: "**"}


def parameter_list(function: Definition) -> str:
    """What a caller may pass, written as Python does it and without the receiver: `a,/,b=,*,c,**rest`."""
    parameters = function.parameters[1:] if function.flags & Flag.RECEIVER else function.parameters
    parts: list[str] = []
    previous = Passing.EITHER
    for name, passing, _, default in parameters:
        if previous == Passing.POSITION != passing:
            parts.append("/")
        if passing == Passing.KEYWORD and previous not in (Passing.KEYWORD, Passing.REST):
            parts.append("*")
        parts.append(_MARKS.get(passing, "") + name + ("" if default is None else "="))
        previous = passing
    return ",".join([*parts, "/"] if previous == Passing.POSITION else parts)


def position(line_starts: list[int], offset: int) -> tuple[int, int]:
    """The line and column of an offset."""
    line = bisect_right(line_starts, offset)
    return line, offset - line_starts[line - 1] + 1


def symbol_rows(facts: FileFacts) -> list[SymbolRow]:
    """The file's symbols, each after the one that encloses it."""
    path, definitions, starts = facts.interface.path, facts.interface.definitions, facts.body.line_starts
    ids = {0: object_id(file_key(path))}
    rows: list[SymbolRow] = []
    for index, enclosing, name_at, start, end, signature, docstring in facts.body.placements:
        symbol = definitions[index]
        ids[index] = object_id(symbol_key(path, symbol.key))
        parameters = parameter_list(symbol) if symbol.kind in FUNCTION_KINDS else None
        rows.append((
            ids[index], ids[enclosing], symbol.key, symbol.kind, symbol.name, symbol.qualified_name,
            *position(starts, name_at), *position(starts, start), *position(starts, end),
            signature, docstring, parameters, symbol.flags,
        ))  # fmt: skip
    return rows
