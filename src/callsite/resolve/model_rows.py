"""The rows that frameworks' models add to a file's own: what they name in strings, use by convention, or pass on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TypeAlias

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Invocation
from callsite.facts.files import NAMELESS, Body, Placement, Site
from callsite.facts.rows import OpenRow, RelationRow, Span, span_of
from callsite.resolve import evaluation, hierarchy, modelled, summaries
from callsite.resolve.emitter import Emitter
from callsite.resolve.hooks import Hooks
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Target
from callsite.resolve.strategies import stand_ins
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Value, Values
from callsite.schema.keys import ROOT_KEY, object_id
from callsite.schema.vocabulary import Confidence, OpenReason, RelationKind, Resolution, Way

Sending: TypeAlias = tuple[str, int, str, int, int, int]
"""A channel, and the enclosing definition, name and three offsets of the site that sends on it."""
_FORWARDED = "\nforwarded"


class ModelRows:
    """What a hook writes to. Offsets count as those of a `Site` do."""

    def __init__(self, out: Emitter, body: Body) -> None:
        self.out, self.body = out, body
        self.w, self.unit = out.w, out.unit
        self.sendings: list[Sending] = []
        self._serialised: set[Value] = set()

    def starts_of(self, text: str, within: Site | Placement) -> list[int]:
        """Returns where the content of each string that equals `text` starts. See `Body.name_strings` for which."""
        strings = self.body.name_strings
        inside = strings[bisect_left(strings, (within.start, "")) : bisect_left(strings, (within.end, ""))]
        return [start for start, content in inside if content == text]

    def call_around(self, site: Site) -> Site | None:
        """Returns the innermost call that has this call among its arguments."""
        return self._calls_around.get(site.name_start)

    @cached_property
    def _calls_around(self) -> dict[int, Site]:
        around: dict[int, Site] = {}
        open_calls: list[Site] = []
        for site in sorted((each for each in self.body.sites if each.call), key=lambda each: each.name_start):
            while open_calls and open_calls[-1].end <= site.name_start:
                open_calls.pop()
            if open_calls:
                around[site.name_start] = open_calls[-1]
            open_calls.append(site)
        return around

    def call_at(self, name_start: int) -> Site | None:
        """Returns the call whose token starts at an offset, as a decorator's does."""
        return self._calls.get(name_start)

    @cached_property
    def _calls(self) -> dict[int, Site]:
        return {site.name_start: site for site in self.body.sites if site.call}

    def refer(self, source: int, targets: Iterable[Target], name: str, start: int) -> None:
        """Says that a word which is no site, in the definition `source`, names these. With none, it is undecided."""
        source_id, found = self.unit.symbol(source).id, list(dict.fromkeys(targets))
        span = span_of(self.out.line_starts, start, start, start + len(name))
        resolution = Resolution.EXACT if len(found) == 1 else Resolution.OVERLOAD
        for target in found:
            self.out.relate(RelationKind.REFERENCES, source_id, target, name, span, resolution)
        if not found:
            row = OpenRow(RelationKind.REFERENCES, source_id, name, span, OpenReason.UNTYPED_RECEIVER, None)
            self.out.resolved.open_sites.append(row)

    def runs(self, site: Site, function: Symbol) -> None:
        """Says that a site has the framework run a function, beside whatever the site itself names."""
        _add_call(self.out, site.enclosing, function, site.name, self.out.span(site))

    def stands_in(self, site: Site, function: Symbol, member: Symbol) -> None:
        """Says that a site puts a function in a member's place, so that it runs when the member is called."""
        stand_ins.relate_once(self.out, RelationKind.OVERRIDES, function, member, site)

    def runs_at(self, source: int, function: Symbol, word: str, start: int) -> None:
        """Says that a word which is no site, in the definition `source`, has the framework run a function."""
        _add_call(self.out, source, function, NAMELESS, span_of(self.out.line_starts, start, start, start + len(word)))

    def used_by_convention(self, symbol: Symbol, at: Site | Placement, reason: str, *, by_name: bool = True) -> None:
        """Says that the framework uses a symbol with no site. `reason` goes on from "it": `is a Django setting`."""
        self._expose(symbol, at, Way.FOUND_BY_NAME if by_name else Way.REGISTERED, reason, Resolution.EXACT)

    def reads_name(self, symbol: Symbol, at: Site | Placement, reason: str) -> None:
        """Says that a symbol's name means something to the framework, which does not thereby use the symbol."""
        self._expose(symbol, at, Way.NAME_READ, reason, Resolution.EXACT)

    def known_as(self, symbol: Symbol, at: Site | Placement, name: str) -> None:
        """Says that templates use a symbol under another name, so that those which are only text may use it too."""
        self._expose(symbol, at, Way.KNOWN_AS, name, Resolution.EXACT)

    def aliases(self, symbol: Symbol, at: Site | Placement, alias: str) -> None:
        """Says that code can ask for a symbol by a name that is derived from its own. It is used only if some does."""
        self._expose(symbol, at, Way.ALIASED, alias, Resolution.EXACT)

    def matches_names(self, site: Site, class_pattern: str, method_pattern: str) -> None:
        """Says that a site selects the methods whose names fit. A `HOLE` in a pattern stands for any characters."""
        source, span = self.unit.symbol(site.enclosing).id, self.out.span(site)
        row = RelationRow(
            RelationKind.EXPOSES, source, object_id(ROOT_KEY), "", span, Resolution.EXACT, Confidence.IMPORT_RESOLVED
        )
        row.way, row.detail = Way.NAME_MATCHED, f"{class_pattern}.{method_pattern}"
        self.out.resolved.relations.append(row)

    def serialises(self, values: Values, at: Site | Placement, taker: str) -> None:
        """Says that the framework reads or writes the data of these values, and of all that their data holds."""
        pending = list(values)
        while pending:
            if (value := pending.pop()) in self._serialised or not isinstance(value, Instance | Outside):
                continue
            self._serialised.add(value)
            pending += (each for held in value.arguments for each in held)
            if type(value) is Instance and value.cls.is_in_graph:
                self.w.memo.spent = 0
                pending += hierarchy.bases(self.w, value.cls)
                pending += (each for held in _data_of(self.w, value.cls) for each in held)
                self._expose(value.cls, at, Way.HANDED_OVER, taker, Resolution.OVERLOAD)

    def _expose(self, symbol: Symbol, at: Site | Placement, way: Way, detail: str, resolution: Resolution) -> None:
        if symbol.is_in_graph:
            source = self.unit.symbol(at.enclosing).id
            row = self.out.relate(RelationKind.EXPOSES, source, symbol, "", self.out.span(at), resolution)
            row.way, row.detail = way, detail

    def overrides(self, symbol: Symbol, other: Symbol, placement: Placement) -> None:
        """Says that the framework takes one symbol in the place of its namesake, so that the two go together."""
        span = self.out.span(placement)
        self.out.relate(RelationKind.OVERRIDES, symbol.id, other, symbol.name, span, Resolution.EXACT)

    def subscribe(self, channel: str, function: Symbol) -> None:
        """Says that a function runs when any file sends on a channel. Start its name with the framework's."""
        self.out.resolved.summaries.append((channel, summaries.address(function)))

    def forward(self, channel: str, other: str) -> None:
        """Says that whatever is sent on a channel is sent on another too."""
        self.out.resolved.summaries.append((f"{channel}{_FORWARDED}", other))

    def send(self, channel: str, site: Site) -> None:
        """Says that a site runs all that subscribes to a channel. The late pass adds the relations."""
        self.sendings.append((channel, site.enclosing, site.name, site.name_start, site.start, site.end))


def _data_of(w: World, cls: Symbol) -> list[Values]:
    """Returns what a class's fields hold, and what the methods that could be its getters return."""
    members = [each for each in w.all_own_members(cls) if not (each.is_class or each.flags & Flag.STATIC)]
    return [evaluation.held_by(w, each) for each in members if not each.definition.parameters]


def add_model_rows(out: Emitter, body: Body) -> list[Sending]:
    """Asks the hooks about each call, class and decorator that is a framework's. Returns what the late pass needs."""
    rows, unit = ModelRows(out, body), out.unit
    if modelled_names := {name for name in out.outside_names if out.w.hooks_for(unit, name)}:
        for site in body.sites:
            if (call := site.call) is not None and (binding := out.calls.get(site.name_start)) is not None:
                for target in binding.targets:
                    if type(target) is str and target in modelled_names:
                        _add_outside_call(rows, site, call, target)
    _add_constructions(rows)
    for placement in body.placements:
        symbol = unit.symbol(placement.definition)
        if symbol.is_class:
            _add_class(rows, symbol, placement)
        elif symbol.definition.parameters:
            _add_annotated(rows, symbol, placement)
        for decorator in out.decorators.get(placement.definition, ()):
            _add_decorated(rows, symbol, placement, decorator)
    _ask(out, unit.hooks, lambda each: each.add_file(rows))
    if body.model_sites:
        _ask(out, out.w.hooks_for_sites(), lambda each: each.add_sites(rows))
    return rows.sendings


def _add_outside_call(rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
    _ask(rows.out, rows.w.hooks_for(rows.unit, callee), lambda each: each.add_call(rows, site, call, callee))


def _add_decorated(rows: ModelRows, symbol: Symbol, placement: Placement, decorator: str) -> None:
    hooks = rows.w.hooks_for(rows.unit, decorator)
    _ask(rows.out, hooks, lambda each: each.add_decorated(rows, symbol, placement, decorator))


def _add_class(rows: ModelRows, cls: Symbol, placement: Placement) -> None:
    rows.w.memo.spent = 0
    with suppress(*LIMITS):
        _ask(rows.out, modelled.hooks_of_class(rows.w, cls), lambda each: each.add_class(rows, cls, placement))


def _add_annotated(rows: ModelRows, function: Symbol, placement: Placement) -> None:
    rows.w.memo.spent = 0
    with suppress(*LIMITS):
        hooks = modelled.hooks_of_parameters(rows.w, function)
        _ask(rows.out, hooks, lambda each: each.add_annotated(rows, function, placement))


def _add_constructions(rows: ModelRows) -> None:
    for start, binding in rows.out.calls.items():
        for target, kind in binding.targets.items():
            if kind is RelationKind.INSTANTIATES and type(target) is Symbol and target.definition.bases:
                _add_construction(rows, start, target)


def _add_construction(rows: ModelRows, name_start: int, cls: Symbol) -> None:
    rows.w.memo.spent = 0
    with suppress(*LIMITS):
        hooks = modelled.hooks_of_class(rows.w, cls)
        if hooks and (site := rows.call_at(name_start)) is not None and (call := site.call) is not None:
            _ask(rows.out, hooks, lambda each: each.add_construction(rows, site, call, cls))


def _ask(out: Emitter, hooks: Iterable[Hooks], add: Callable[[Hooks], None]) -> None:
    for each in hooks:
        out.w.memo.spent = 0
        with suppress(*LIMITS):
            add(each)


def add_late_sendings(out: Emitter, sendings: Iterable[Sending]) -> None:
    for channel, enclosing, name, name_start, start, end in dict.fromkeys(sendings):
        span = span_of(out.line_starts, name_start, start, end)
        for address in _subscribers(out, channel):
            if (function := summaries.at_address(out.w, address)) is not None:
                _add_call(out, enclosing, function, name, span)


def _subscribers(out: Emitter, channel: str) -> list[str]:
    channels = [channel]
    for each in channels:
        channels += [other for other in out.w.summarised(f"{each}{_FORWARDED}") if other not in channels]
    return list(dict.fromkeys(address for each in channels for address in out.w.summarised(each)))


def _add_call(out: Emitter, enclosing: int, function: Symbol, name: str, span: Span) -> None:
    """The framework chooses the arguments, so the row has none for `check` to judge."""
    if function.is_in_graph:
        name = NAMELESS if name == function.name else name  # a rename must leave the token alone
        out.relate(RelationKind.CALLS, out.unit.symbol(enclosing).id, function, name, span, Resolution.OVERLOAD)
