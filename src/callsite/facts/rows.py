"""The rows that a file's facts become, on their way from a worker to the store.

Ids are `schema.keys.object_id`s, and lines and columns start at 1.
"""

from __future__ import annotations

from bisect import bisect_right

from msgspec import Struct

from callsite.facts.definitions import FUNCTION_KINDS, Definition, Flag, Parameter, Passing
from callsite.facts.files import NOWHERE, FileFacts, ImportDetail, Placement
from callsite.schema.keys import file_key, object_id, symbol_key
from callsite.schema.signatures import UNWRITTEN
from callsite.schema.vocabulary import Confidence, OpenReason, Receiver, RelationKind, Resolution, Way


class Span(Struct, frozen=True, gc=False):
    """The place of a name, and that of the whole expression, statement or definition around it."""

    line: int
    column: int
    start_line: int
    start_column: int
    end_line: int
    end_column: int


class SymbolRow(Struct, gc=False):
    """What its own file says of a symbol."""

    id: int
    parent_id: int
    definition: Definition
    span: Span
    signature: str | None
    docstring: str | None
    parameter_places: list[str]
    written_decorators: list[str]

    @property
    def parameters(self) -> str | None:
        return parameter_list(self.definition) if self.definition.kind in FUNCTION_KINDS else None

    @property
    def flags(self) -> int:
        flags = self.definition.flags
        return flags & ~Flag.CONDITIONAL | Flag.OPEN if flags & Flag.CONDITIONAL else flags


class ResolvedSymbolRow(Struct, gc=False):
    """What the resolver adds to a symbol's row. Its fields are those of `CodeObject`."""

    id: int
    owner_id: int | None
    ancestor_ids: tuple[int, ...]
    decorators: tuple[str, ...]
    parameter_types: tuple[str, ...]
    indifferent_bases: tuple[str, ...]


class CallDetail(Struct, frozen=True, gc=False):
    argument_count: int
    """Keyword arguments are counted too."""
    keywords: tuple[str, ...]
    has_spread: bool
    passes_receiver: bool
    """Whether the receiver is given as the first argument, as in `Base.method(self)`."""


class RelationRow(Struct, gc=False):
    kind: RelationKind
    source: int
    """An object of the file that holds the site, except for `overrides` and a structural `implements`: a class can
    make one inherited method override another."""
    target: int
    name: str
    span: Span
    resolution: Resolution
    confidence: Confidence
    receiver: Receiver | None = None
    call: CallDetail | None = None
    imported: ImportDetail | None = None
    names_a_type: bool = False
    filled_parameters: tuple[str, ...] = ()
    constructor_id: int | None = None
    way: Way | None = None
    detail: str = ""


class OpenRow(Struct, gc=False):
    """A site whose targets are not all known. It may also have `overload` relations, for those that are."""

    kind: RelationKind
    source: int
    name: str
    span: Span
    reason: OpenReason
    call: CallDetail | None


class OutsideRow(Struct, frozen=True, gc=False):
    """A name outside the project."""

    id: int
    family: str
    dotted_name: str
    package: str


_MARKS = {Passing.REST: "*", Passing.KEYWORD_REST: "**"}


def passed_parameters(function: Definition) -> tuple[Parameter, ...]:
    """Its parameters without the receiver, which are those that a record lists."""
    return function.parameters[1:] if function.flags & Flag.RECEIVER else function.parameters


def parameter_list(function: Definition) -> str:
    """What a caller may pass, written as Python does it and without the receiver: `a,/,b=,*,c,**rest`."""
    parts: list[str] = []
    previous = Passing.EITHER
    for parameter in passed_parameters(function):
        if previous == Passing.POSITION and parameter.passing != Passing.POSITION:
            parts.append("/")
        if parameter.passing == Passing.KEYWORD and previous not in (Passing.KEYWORD, Passing.REST):
            parts.append("*")
        parts.append(_MARKS.get(parameter.passing, "") + parameter.name + ("" if parameter.default is None else "="))
        previous = parameter.passing
    if previous == Passing.POSITION:
        parts.append("/")
    return ",".join(parts)


def position(line_starts: list[int], offset: int) -> tuple[int, int]:
    """The line and column of an offset."""
    line = bisect_right(line_starts, offset)
    return line, offset - line_starts[line - 1] + 1


def span_of(line_starts: list[int], name_start: int, start: int, end: int) -> Span:
    line = bisect_right(line_starts, name_start)
    before_line = line_starts[line - 1] - 1
    is_on_one_line = start > before_line and (line == len(line_starts) or end < line_starts[line])
    if is_on_one_line:
        return Span(line, name_start - before_line, line, start - before_line, line, end - before_line)
    return Span(line, name_start - before_line, *position(line_starts, start), *position(line_starts, end))


def symbol_rows(facts: FileFacts) -> list[SymbolRow]:
    """The file's symbols, each after the one that encloses it."""
    path, definitions, line_starts = facts.interface.path, facts.interface.definitions, facts.body.line_starts
    ids = {0: object_id(file_key(path))}
    rows: list[SymbolRow] = []
    for placed in facts.body.placements:
        symbol = definitions[placed.definition]
        own_id = ids[placed.definition] = object_id(symbol_key(path, symbol.key))
        span = span_of(line_starts, placed.name_start, placed.start, placed.end)
        places = _parameter_places(symbol, placed, span.line, line_starts) if placed.parameter_starts else []
        written = [" ".join((each.written, *each.keywords)) for each in placed.decorators]
        parent_id = ids[placed.enclosing]
        rows.append(SymbolRow(own_id, parent_id, symbol, span, placed.signature, placed.docstring, places, written))
    return rows


def _parameter_places(function: Definition, placed: Placement, name_line: int, line_starts: list[int]) -> list[str]:
    if function.kind not in FUNCTION_KINDS:
        return []
    starts = placed.parameter_starts[1:] if function.flags & Flag.RECEIVER else placed.parameter_starts
    places = []
    for start in starts:
        if start == NOWHERE:
            places.append(UNWRITTEN)
        else:
            line, column = position(line_starts, start)
            places.append(str(column) if line == name_line else f"{line}:{column}")
    return places
