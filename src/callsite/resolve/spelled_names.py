"""The `exposes` relations for the names that a macro makes a string of, or pastes into another name."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import SPELLED, Kind, Passing
from callsite.facts.files import Body, Site
from callsite.facts.rows import RelationRow, span_of
from callsite.resolve import scopes
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Symbol
from callsite.resolve.values import Ref
from callsite.schema.vocabulary import Confidence, RelationKind, Resolution, Way

_NAMES = (x.Name, x.First, x.Member, x.Defined)


def add_spelled_names(out: Emitter, body: Body) -> None:
    for site in body.sites:
        if (call := site.call) is not None and (binding := out.calls.get(site.name_start)) is not None:
            for target in binding.targets:
                if type(target) is Symbol and target.kind == Kind.MACRO:
                    for symbol in dict.fromkeys(_spelled(out, target, call)):
                        _relate(out, site, symbol)


def _spelled(out: Emitter, macro: Symbol, call: x.Invocation) -> Iterator[Symbol]:
    for position, parameter in enumerate(macro.definition.parameters):
        end = None if parameter.passing == Passing.REST else position + 1
        for argument in call.arguments[position:end] if parameter.marks else ():
            for symbol in _named_by(out, argument):
                if parameter.marks == SPELLED or symbol.kind != Kind.MACRO:
                    yield symbol


def _named_by(out: Emitter, argument: x.Expr) -> list[Symbol]:
    out.w.memo.spent = 0
    try:
        named = scopes.named(out.w, out.unit, argument, x.Want.ANY) if isinstance(argument, _NAMES) else ()
    except LIMITS:
        return []
    return [each.symbol for each in named if type(each) is Ref and each.symbol.is_in_graph]


def _relate(out: Emitter, site: Site, symbol: Symbol) -> None:
    source, target = out.unit.symbol(site.enclosing).id, out.id_of(symbol)
    span = span_of(out.line_starts, site.name_start, site.start, site.end)
    row = RelationRow(RelationKind.EXPOSES, source, target, "", span, Resolution.EXACT, Confidence.IMPORT_RESOLVED)
    row.way, row.detail = Way.NAME_READ, ""
    out.resolved.relations.append(row)
