"""The `exposes` relations for the names that a macro or a format string makes a string of, or pastes together."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS, Kind, Passing, Spelling
from callsite.facts.files import HOLE, Body, Exposing, Site
from callsite.facts.rows import RelationRow, span_of
from callsite.resolve import scopes
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Symbol
from callsite.resolve.values import project_symbols
from callsite.schema.keys import ROOT_KEY, object_id
from callsite.schema.vocabulary import COMPUTED, Confidence, RelationKind, Resolution, Way

_NAMES = (x.Name, x.First, x.Member, x.Defined, x.Local)


def add_spelled_names(out: Emitter, body: Body) -> None:
    for site in body.sites:
        if (call := site.call) is not None and (binding := out.calls.get(site.name_start)) is not None:
            for target in binding.targets:
                if type(target) is Symbol and target.kind == Kind.MACRO:
                    for symbol in dict.fromkeys(_spelled(out, target, call)):
                        _relate(out, site, Way.NAME_READ, out.id_of(symbol), "")
                    if pattern := _built_name(target, call):
                        _relate(out, site, Way.LOOKED_UP, object_id(ROOT_KEY), pattern)


def add_printed_names(out: Emitter, body: Body) -> None:
    """Adds the variables and fields in an expression whose text is printed. Their values do not bear their names."""
    for each in body.exposings:
        if each.way == Way.NAME_READ:
            for symbol in _named_by(out, each.value):
                if symbol.kind in DATA_KINDS:
                    _relate(out, each, Way.NAME_READ, out.id_of(symbol), "")


def _built_name(macro: Symbol, call: x.Invocation) -> str:
    """The pattern of the name that a macro pastes together from its arguments alone, if anything is known of it."""
    ends = {Spelling.STARTS_NAME: "", Spelling.ENDS_NAME: ""}
    for parameter, argument in zip(macro.definition.parameters, call.arguments, strict=False):
        word = argument.options[0] if type(argument) is x.First else argument
        if type(word) is x.Name and not (Spelling.EXPANDED in parameter.marks and word.name.isupper()):
            ends |= {mark: word.name for mark in ends if mark in parameter.marks}
    return HOLE.join(ends.values()) if any(ends.values()) else ""


def _spelled(out: Emitter, macro: Symbol, call: x.Invocation) -> Iterator[Symbol]:
    for position, parameter in enumerate(macro.definition.parameters):
        end = None if parameter.passing == Passing.REST else position + 1
        for argument in call.arguments[position:end] if parameter.marks else ():
            for symbol in _named_by(out, argument):
                if Spelling.AS_WRITTEN in parameter.marks or symbol.kind != Kind.MACRO:
                    yield symbol


def _named_by(out: Emitter, argument: x.Expr) -> list[Symbol]:
    out.w.memo.spent = 0
    try:
        named = scopes.named(out.w, out.unit, argument, x.Want.ANY) if isinstance(argument, _NAMES) else ()
    except LIMITS:
        return []
    return project_symbols(named)


def _relate(out: Emitter, site: Site | Exposing, way: Way, target: int, pattern: str) -> None:
    source, name = out.unit.symbol(site.enclosing).id, COMPUTED if pattern else ""
    span = span_of(out.line_starts, site.name_start, site.start, site.end)
    row = RelationRow(RelationKind.EXPOSES, source, target, name, span, Resolution.EXACT, Confidence.IMPORT_RESOLVED)
    row.way, row.detail = way, pattern
    out.resolved.relations.append(row)
