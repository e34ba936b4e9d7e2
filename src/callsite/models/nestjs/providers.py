"""Injection: what the container gives for a token, which is a class, a string or a constant."""

from __future__ import annotations

from bisect import bisect_right

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Call
from callsite.facts.files import Placement, Site
from callsite.languages.typescript.registrations import PROVIDER, PROVIDER_KEY
from callsite.models.script_literals import Source, registrations, remembered
from callsite.resolve import calls, evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.strategies import stand_ins
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Values, identity, merge

MAX_ALIASES = 8
Token = str | Symbol


def provided(w: World, unit: Unit, token: Token | None, depth: int = MAX_ALIASES) -> Values:
    """Returns what the custom providers of any module give for a token."""
    known = remembered(w, "nestjs providers", lambda: _by_token(w, unit)) or {}
    return merge([_given_by(each, depth) for each in known.get(token, ())]) if token and depth else ()


def _by_token(w: World, unit: Unit) -> dict[Token, list[Source]]:
    found: dict[Token, list[Source]] = {}
    for provider in registrations(w, unit, PROVIDER):
        if token := provider.entry(PROVIDER_KEY).as_key():
            found.setdefault(token, []).append(provider)
    return found


def _given_by(provider: Source, depth: int) -> Values:
    w, unit, existing = provider.w, provider.unit, provider.entry("useExisting")
    made = calls.result(w, provider.entry("useFactory").values(), calls.Arguments.of(w, unit))
    return merge([
        tuple(map(Instance, [*provider.entry("useClass").classes(), *existing.classes()])),
        provided(w, unit, existing.as_key(), depth - 1),
        provider.entry("useValue").values(),
        evaluation.awaited(w, unit, made),
    ])  # fmt: skip


def add_by_type(rows: ModelRows, cls: Symbol, placement: Placement) -> None:
    """What is provided for a parameter's class stands in for that class, although it need not derive from it."""
    for constructor in rows.w.own_members(cls, "constructor"):
        for position in range(len(constructor.definition.parameters)):
            wanted = calls.own_parameter_type(rows.w, constructor, position)
            for token in (each for each in map(identity, wanted) if type(each) is Symbol and each.is_in_graph):
                stand_ins.add_given(rows.out, provided(rows.w, rows.unit, token), wanted, placement)


def add_by_token(rows: ModelRows, site: Site, inject: Source) -> None:
    """What is provided for the token of an `@Inject` stands in for the type of the parameter or the field."""
    w, decorated, token = rows.w, rows.unit.symbol(site.enclosing), inject.argument(0)
    if decorated.flags & Flag.CONSTRUCTOR:
        placement = next(each for each in rows.body.placements if each.definition == site.enclosing)
        position = bisect_right(placement.parameter_starts, site.name_start)
        if position == len(placement.parameter_starts):
            return
        wanted = calls.own_parameter_type(w, decorated, position)
    else:
        wanted = evaluation.held_by(w, decorated)
    if type(token.expr) is Call:  # `forwardRef(() => Service)`
        for function in calls.signatures(w, token.argument(0).values()):
            token = Source(w, function.symbol.unit, function.symbol.definition.value or token.expr)
    stand_ins.add_given(
        rows.out, merge([provided(w, rows.unit, token.as_key()), tuple(map(Instance, token.classes()))]), wanted, site
    )
