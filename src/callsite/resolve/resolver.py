"""Resolves one file's sites into rows."""

from __future__ import annotations

import marshal
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import Body, Placement, Site, Use
from callsite.facts.language import Language
from callsite.facts.rows import OutsideRow
from callsite.resolve import binding as bind
from callsite.resolve import hierarchy, lookups, offers, overriding
from callsite.resolve.binding import Binding, Target
from callsite.resolve.calls import Arguments
from callsite.resolve.memo import TooComplex
from callsite.resolve.project import Project, Resolved
from callsite.resolve.units import Symbol, Tables, Unit, World, lowered_table
from callsite.schema.keys import file_key, object_id, outside_key
from callsite.schema.vocabulary import Confidence, OpenReason, RelationKind, Resolution

MAX_REMEMBERED = 600_000
"""Past this many results the caches start anew, which bounds memory and changes no answer."""

MAX_LISTED = 3
"""More overrides than this, as the targets of one call, are given as the member that they override."""

_EXACT, _OVERLOAD = Resolution.EXACT.value, Resolution.OVERLOAD.value
_OWN, _IMPORTED = Confidence.EXACT.value, Confidence.IMPORT_RESOLVED.value
_OVERRIDES, _IMPLEMENTS = RelationKind.OVERRIDES.value, RelationKind.IMPLEMENTS.value
_TAG = itemgetter(0)
_LIMITS = (TooComplex, RecursionError)

_Edge = tuple[str, int, str, str]
"""Relation kind, target, resolution and confidence."""

_ARITY = re.compile(r"`\d+")
"""What tells generic classes of one name apart, and is no part of that name."""


class Resolver:
    """Caches what it infers, so one should serve many files, of one state of the project."""

    def __init__(self, project: Project, load: Callable[[str], Language], tables: Tables = lowered_table) -> None:
        self._project, self._load, self._tables = project, load, tables
        self._worlds: dict[bool, World] = {}
        self._outside: dict[tuple[str, str], OutsideRow] = {}

    def resolve(self, path: str, body: Body) -> Resolved:
        """The first pass, which needs only interfaces."""
        file = self._open(path, body.line_starts, is_late=False)
        if file is None:
            return Resolved()
        deferred = file.add_sites(body.sites)
        interfaces = [placement[:5] for placement in body.placements if file.add_symbol(placement)]
        resolved = file.finish()
        if deferred or interfaces:
            resolved.deferred = zlib.compress(marshal.dumps((deferred, interfaces, body.line_starts)), 1)
        return resolved

    def resolve_late(self, path: str, deferred: bytes) -> Resolved:
        """The pass that needs the whole program's offers. It only adds relations."""
        sites, interfaces, line_starts = marshal.loads(zlib.decompress(deferred)) if deferred else ((), (), [])
        file = self._open(path, line_starts, is_late=True)
        if file is None:
            return Resolved()
        for site, known in sites:
            file.add_late_site(site, known)
        for placement in interfaces:
            file.add_implementers(placement)
        return file.finish()

    def _open(self, path: str, line_starts: list[int], *, is_late: bool) -> _File | None:
        world = self._worlds.get(is_late)
        if world is None or len(world.memo) > MAX_REMEMBERED:
            world = self._worlds[is_late] = World(self._project, self._load, self._tables, is_late=is_late)
        world.memo.take_lookups()
        unit = world.unit(path)
        return None if unit is None else _File(world, unit, line_starts, self._outside)


class _File:
    """The rows of one pass over one file."""

    def __init__(
        self, w: World, unit: Unit, line_starts: list[int], outside: dict[tuple[str, str], OutsideRow]
    ) -> None:
        self._w, self._unit, self._starts, self._known_outside = w, unit, line_starts, outside
        self._resolved = Resolved()
        self._outside: dict[str, OutsideRow] = {}

    def finish(self) -> Resolved:
        resolved = self._resolved
        resolved.outside = list(self._outside.values())
        resolved.offers = list(dict.fromkeys(resolved.offers))
        resolved.lookups = lookups.pack(self._w.memo.take_lookups())
        return resolved

    def _bind(self, site: Site) -> tuple[Binding, bool]:
        """With whether a call's arguments had a say in it."""
        w, use, expr, name = self._w, site[0], site[1], site[3]
        w.memo.spent = 0
        try:
            if use != Use.CALL:
                return bind.bind_name(w, self._unit, use, expr, name), False
            arguments = Arguments(w, self._unit, expr)
            return bind.bind_call(w, expr, name, arguments), arguments.has_chosen
        except _LIMITS:
            binding = Binding()
            binding.doubt = OpenReason.TOO_COMPLEX.value
            return binding, True

    def add_sites(self, sites: list[Site]) -> list[tuple[Site, list[int]]]:
        """Returns those for which the late pass may find more, with the ids of the targets found so far."""
        unit, slots, relations = self._unit, self._unit.slots, self._resolved.relations
        known: dict[Hashable, tuple[Binding, list[_Edge]]] = {}
        deferred = []
        last_owner, enclosing = -1, 0
        for site in sites:
            use, expr, owner, name, at, start, end, detail = site
            is_call = use == Use.CALL
            # A file names the same thing in the same way again and again.
            token = _spelling(expr[1] if is_call else expr, slots)
            key = token and (use, is_call and expr[0], name, token)
            outcome = known.get(key)
            if outcome is None:
                binding, is_particular = self._bind(site)
                outcome = binding, self._edges(binding, use)
                if key and not is_particular:
                    known[key] = outcome
            binding, edges = outcome
            if owner != last_owner:
                last_owner, enclosing = owner, unit.symbol(owner).id
            source, place = enclosing, self._place(at, start, end)
            if is_call:
                detail = _call_detail(expr, binding)
                if binding.runs and expr[2]:
                    self._offer(binding, expr)
                if binding.is_deferred:
                    deferred.append((site, [edge[1] for edge in edges[: len(binding.targets)]]))
            elif use == Use.IMPLEMENTS and detail is not None:
                source, detail = self._extended_id(detail) or source, None
            for kind, out, resolution, confidence in edges:
                told = detail if kind != bind.REFERENCES else use == Use.TYPE or None
                relations.append((kind, source, out, name, *place, resolution, confidence, told))
            if binding.doubt is not None:
                kind = bind.INSTANTIATES if expr[0] == x.NEW else bind.KIND_OF_USE[use]
                self._resolved.open_sites.append((kind, source, name, *place, binding.doubt, detail))
        return deferred

    def _edges(self, binding: Binding, use: int) -> list[_Edge]:
        is_exact = binding.doubt is None and not binding.is_partial and (len(binding.targets) == 1 or use == Use.IMPORT)
        edges = []
        for target, kind in binding.targets.items():
            edges.append(self._edge(kind, target, is_exact))
        for carrier in binding.carriers:
            edges.append(self._edge(bind.REFERENCES, carrier, len(binding.carriers) == 1))
        return edges

    def _offer(self, binding: Binding, call: x.Expr) -> None:
        w = self._w
        w.memo.spent = 0
        arguments = Arguments(w, self._unit, call)
        try:
            for function in binding.runs:
                self._resolved.offers += offers.of_call(w, function, arguments)
        except _LIMITS:
            return  # a parameter is never taken to be given only what is offered

    def _extended_id(self, extension: int) -> int | None:
        try:
            classes = hierarchy.extended(self._w, self._unit.symbol(extension))
        except _LIMITS:
            return None
        return next((cls.id for cls in classes if cls.definition.is_symbol and not cls.unit.is_table), None)

    def add_late_site(self, site: Site, known: list[int]) -> None:
        _, expr, owner, name, at, start, end, _ = site
        binding, _ = self._bind(site)
        source, place = self._unit.symbol(owner).id, self._place(at, start, end)
        found = {
            target: kind
            for target, kind in binding.targets.items()
            if type(target) is Symbol and kind != bind.REFERENCES
        }
        try:
            targets = overriding.most_general(self._w, list(found)) if len(found) > MAX_LISTED else list(found)
        except _LIMITS:
            return
        for target in targets:
            if target.id not in known:
                self._relate(
                    found.get(target, bind.CALLS), source, target, name, place, False, _call_detail(expr, binding)
                )

    def add_symbol(self, placement: Placement) -> bool:
        """Add what a symbol overrides. Returns whether it is an interface that the late pass must match."""
        w, symbol = self._w, self._unit.symbol(placement[0])
        is_structural = self._unit.rules.structural_interfaces
        w.memo.spent = 0
        try:
            if symbol.is_class:
                pairs = list(overriding.joined(w, symbol))
            else:
                pairs = [(symbol, other) for other in overriding.overridden(w, symbol)]
            if is_structural and symbol.kind in (Kind.METHOD, Kind.CLASS):
                self._resolved.offers += overriding.method_offers(w, symbol)
            met = list(overriding.protocols_met(w, symbol)) if symbol.is_class and self._unit.rules.protocols else []
        except _LIMITS:
            return False
        for member, other in pairs:
            self._override(member, other, self._place(*placement[2:5]))
        # Types are not compared, so the class may only seem to fit.
        for protocol, methods in met:
            place = self._place(*placement[2:5])
            self._relate(_IMPLEMENTS, symbol.id, protocol, symbol.name, place, False, None)
            for own, wanted in methods:
                self._relate(_OVERRIDES, own.id, wanted, own.name, place, False, None)
        return is_structural and symbol.kind == Kind.INTERFACE

    def add_implementers(self, placement: tuple[int, ...]) -> None:
        interface, place = self._unit.symbol(placement[0]), self._place(*placement[2:5])
        try:
            found = list(overriding.implementers(self._w, interface))
        except _LIMITS:
            return
        for cls, _, is_sure in found:
            self._relate(_IMPLEMENTS, cls.id, interface, interface.name, place, is_sure, None)
        for method, wanted in dict.fromkeys(pair for _, pairs, _ in found for pair in pairs):
            if method is not wanted and wanted.parent is interface:
                self._override(method, wanted, place)

    def _override(self, member: Symbol, other: Symbol, place: tuple[int, int, int, int, int, int]) -> None:
        if member.definition.is_symbol and not member.unit.is_table and other.definition.is_symbol:
            target = other.outside_name if other.unit.is_table else other
            self._relate(_OVERRIDES, member.id, target, member.name, place, True, None)

    def _relate(
        self, kind: str, source: int, target: Target, name: str, place: tuple[int, int, int, int, int, int],
        is_exact: bool, detail: Any,
    ) -> None:  # fmt: skip
        _, out, resolution, confidence = self._edge(kind, target, is_exact)
        self._resolved.relations.append((kind, source, out, name, *place, resolution, confidence, detail))

    def _edge(self, kind: str, target: Target, is_exact: bool) -> _Edge:
        confidence = _IMPORTED
        if isinstance(target, Symbol):
            out = target.id
            if target.unit is self._unit and not self._w.is_late:
                confidence = _OWN
        elif isinstance(target, str):
            out = (self._outside.get(target) or self._outside_row(target))[0]
        else:
            out = object_id(file_key(target.path))
        return kind, out, _EXACT if is_exact else _OVERLOAD, confidence

    def _outside_row(self, name: str) -> OutsideRow:
        language = self._unit.language
        key = language.family, _ARITY.sub("", name) if "`" in name else name
        if key not in self._known_outside:
            self._known_outside[key] = (object_id(outside_key(*key)), *key, language.locator.package(name))
        row = self._outside[name] = self._known_outside[key]
        return row

    def _place(self, at: int, start: int, end: int) -> tuple[int, int, int, int, int, int]:
        starts = self._starts
        line = bisect_right(starts, at)
        base = starts[line - 1] - 1
        if start > base and (line == len(starts) or end < starts[line]):
            return line, at - base, line, start - base, line, end - base
        first, last = bisect_right(starts, start), bisect_right(starts, end)
        return line, at - base, first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1


def _spelling(expr: x.Expr, slots: list[x.Expr]) -> x.Expr | None:
    """A name or a chain of members, in a form that is equal wherever it means the same. None for anything else."""
    tag = expr[0]
    if tag == x.LOCAL:
        held = slots[expr[1]]
        return held if held[0] == x.NAME or held[0] == x.SELF else expr
    if tag == x.MEMBER:
        owner = _spelling(expr[1], slots)
        return owner and (tag, owner, expr[2])
    if tag == x.TYPE and not expr[2]:
        named = _spelling(expr[1], slots)
        return named and (tag, named)
    return expr if tag == x.NAME or tag == x.SELF else None


def _call_detail(call: x.Expr, binding: Binding) -> tuple[int, tuple[str, ...], bool, bool]:
    arguments = call[2]
    keywords = tuple([keyword for keyword in call[3] if keyword != x.TRAILING]) if call[3] else ()
    return len(arguments), keywords, x.SPREAD in map(_TAG, arguments), binding.passes_receiver
