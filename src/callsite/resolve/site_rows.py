"""The rows of a file's sites: a relation for each target, and an open row for each site that is undecided."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import assert_never

from msgspec import Struct

from callsite.facts import expressions as x
from callsite.facts.definitions import CLASS_KINDS
from callsite.facts.expressions import Expr
from callsite.facts.files import NAMELESS, OPERATORS, Site, Use, shared_key
from callsite.facts.rows import CallDetail, OpenRow, RelationRow, Span, span_of
from callsite.resolve import hierarchy, keywords, overriding, receivers, summaries
from callsite.resolve.binding import (
    CALLS,
    INSTANTIATES,
    KIND_OF_USE,
    REFERENCES,
    BoundCall,
    BoundName,
    bind_call,
    bind_name,
)
from callsite.resolve.calls import Arguments
from callsite.resolve.emitter import Emitter
from callsite.resolve.filled_parameters import Callee, callee_of, describe_arguments
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Binding, Exact, Open, Overloaded
from callsite.resolve.strategies import conversions, stand_ins
from callsite.resolve.units import Symbol, Unit
from callsite.schema.vocabulary import Confidence, OpenReason, RelationKind, Resolution

MAX_LISTED_OVERRIDES = 3
"""More overrides than this, as the targets of one call, are given as the member that they override."""

_EXACT, _OVERLOAD = Resolution.EXACT, Resolution.OVERLOAD

DeferredSite = tuple[Site, list[int]]
"""A call for which the late pass may find more targets, with the ids of those found so far."""


class _Edge(Struct, gc=False):
    kind: RelationKind
    target: int
    resolution: Resolution
    confidence: Confidence
    callee: Callee | None = None


class _Outcome(Struct):
    """All that follows from what a site says, and nothing that follows from where it stands."""

    bound: BoundName | BoundCall
    edges: list[_Edge]
    reason: OpenReason | None
    within: int | None
    """For a site on `self` or `super`, the only class in which it holds: in a nested one, that is another value."""


def add_sites(out: Emitter, sites: list[Site]) -> list[DeferredSite]:
    """This is the resolver's innermost loop. A file names the same thing in the same way again and again, so outcomes
    are kept by their spelling."""
    unit, line_starts, relations = out.unit, out.line_starts, out.resolved.relations
    slots, call_use, type_use = unit.slots, Use.CALL, Use.TYPE
    known: dict[Hashable, _Outcome] = {}
    deferred: list[DeferredSite] = []
    enclosing = enclosing_id = lexical_class = -1
    for site in sites:
        if site.enclosing != enclosing:
            enclosing = site.enclosing
            enclosing_id, lexical_class = unit.symbol(enclosing).id, _lexical_class(unit, enclosing)
        use = site.use
        call = site.call if use == call_use else None
        if site.is_tentative and call is not None and not out.w.publishers(shared_key(OPERATORS, site.name)):
            continue
        spelling = _spelling(site.expr if call is None else call.callee, slots)
        key: Hashable = None if spelling is None else (use, type(call) is x.New, site.name, spelling)
        outcome = known.get(key)
        if outcome is None or (outcome.within is not None and outcome.within != lexical_class):
            outcome = _outcome(out, site, call, lexical_class)
            if key is not None and not outcome.bound.holds_here_only:
                known[key] = outcome
        if site.is_tentative and not _may_be_ours(site, outcome):
            continue
        span = span_of(line_starts, site.name_start, site.start, site.end)
        bound = outcome.bound
        if call is not None and type(bound) is BoundCall:
            out.awaits_callers = False
            _add_call(out, site, call, bound, outcome, enclosing_id, span)
            if site.keyword_starts:
                keywords.add_keywords(out, site, call, bound, enclosing_id)
            if bound.needs_late_pass or out.awaits_callers:
                deferred.append((site, [out.id_of(target) for target in bound.binding.targets]))
            continue
        source = enclosing_id if site.extension is None else _extended_id(out, site.extension) or enclosing_id
        for edge in outcome.edges:
            row = RelationRow(
                edge.kind, source, edge.target, site.name, span, edge.resolution, edge.confidence, bound.receiver
            )
            row.imported, row.names_a_type = site.imported, use == type_use
            relations.append(row)
        if outcome.reason is not None:
            out.resolved.open_sites.append(
                OpenRow(KIND_OF_USE[site.use], source, site.name, span, outcome.reason, None)
            )
    return deferred


def _may_be_ours(site: Site, outcome: _Outcome) -> bool:
    """Whether a tentative site has rows. What no file publishes in a namespace is as missing as a class's member."""
    is_in_namespace = type(site.expr) is x.Member and type(site.expr.owner) is x.Namespace
    missing = OpenReason.UNRESOLVED_IMPORT if is_in_namespace else OpenReason.MISSING_MEMBER
    return outcome.reason not in (None, missing) or Symbol in map(type, outcome.bound.binding.targets)


def _add_call(
    out: Emitter, site: Site, call: x.Invocation, bound: BoundCall, outcome: _Outcome, source: int, span: Span
) -> None:
    detail = _call_detail(call, bound)
    out.calls[site.name_start] = bound.binding
    if call.arguments and (bound.runs or out.unit.rules.keywords_name_fields):
        _follow_arguments(out, site, bound, call)
        if out.unit.rules.converting_constructors:
            _add_conversions(out, call, bound, source, span)
    for edge in outcome.edges:
        row = RelationRow(
            edge.kind, source, edge.target, site.name, span, edge.resolution, edge.confidence, bound.receiver
        )
        if edge.kind is not REFERENCES:
            row.call = detail
            if edge.callee is not None:
                describe_arguments(out, row, edge.callee, call, detail)
        out.resolved.relations.append(row)
    if outcome.reason is not None:
        kind = INSTANTIATES if type(call) is x.New else CALLS
        out.resolved.open_sites.append(OpenRow(kind, source, site.name, span, outcome.reason, detail))


def _add_conversions(out: Emitter, call: x.Invocation, bound: BoundCall, source: int, span: Span) -> None:
    """None of these rows is exact, since the argument's own class may offer the conversion instead."""
    out.w.memo.spent = 0
    arguments = Arguments(out.w, out.unit, call)
    try:
        found = [each for function in bound.runs for each in conversions.constructors(out.w, function, arguments)]
    except LIMITS:
        return
    for constructor in dict.fromkeys(found):
        if constructor.is_in_graph:
            out.relate(CALLS, source, constructor, NAMELESS, span, _OVERLOAD).call = CallDetail(1, (), False, False)


def add_late_targets(out: Emitter, site: Site, known: list[int]) -> None:
    """Adds the targets that follow from what callers pass. The site stays open, since there may be other callers."""
    if (call := site.call) is None:
        return
    bound = _bound_call(out, site, call)
    if call.arguments:
        with suppress(*LIMITS):
            _add_stand_ins(out, site, bound, call, Arguments(out.w, out.unit, call))
        out.w.memo.spent = 0
    found = {
        target: kind
        for target, kind in bound.binding.targets.items()
        if type(target) is Symbol and kind is not REFERENCES
    }
    try:
        targets = overriding.most_general(out.w, list(found)) if len(found) > MAX_LISTED_OVERRIDES else list(found)
    except LIMITS:
        return
    source, span = out.unit.symbol(site.enclosing).id, out.span(site)
    for target in targets:
        if target.id not in known:
            row = out.relate(found.get(target, CALLS), source, target, site.name, span, Resolution.OVERLOAD)
            row.call = _call_detail(call, bound)
            if (callee := callee_of(out, call, bound, target)) is not None:
                describe_arguments(out, row, callee, call, row.call)


def _outcome(out: Emitter, site: Site, call: x.Invocation | None, lexical_class: int) -> _Outcome:
    bound = _bound_name(out, site) if call is None else _bound_call(out, site, call)
    resolution, reason = _graded(bound.binding)
    edges = []
    for target, kind in bound.binding.targets.items():
        edge = _Edge(kind, out.id_of(target), resolution, out.confidence_in(target))
        if call is not None and type(bound) is BoundCall and type(target) is Symbol:
            edge.callee = callee_of(out, call, bound, target)
        edges.append(edge)
    if type(bound) is BoundCall and bound.carriers:
        resolution = _EXACT if len(bound.carriers) == 1 else _OVERLOAD
        edges += [_Edge(REFERENCES, each.id, resolution, out.confidence_in(each)) for each in bound.carriers]
    is_on_itself = bound.receiver is receivers.SELF or bound.receiver is receivers.SUPER
    return _Outcome(bound, edges, reason, lexical_class if is_on_itself else None)


def _lexical_class(unit: Unit, enclosing: int) -> int:
    definition = unit.definitions[enclosing]
    while definition.index and definition.kind not in CLASS_KINDS and definition.extended is None:
        definition = unit.definitions[definition.parent]
    return definition.index


def _graded(binding: Binding) -> tuple[Resolution, OpenReason | None]:
    """The resolution of a site's relations, and the reason why it is open, if it is."""
    if type(binding) is Exact:
        return _EXACT, None
    if type(binding) is Open:
        return _OVERLOAD, binding.reason
    if type(binding) is Overloaded:
        return _OVERLOAD, None
    assert_never(binding)


def _bound_name(out: Emitter, site: Site) -> BoundName:
    out.w.memo.spent = 0
    try:
        return bind_name(out.w, out.unit, site)
    except LIMITS:
        return BoundName(Open({}, OpenReason.TOO_COMPLEX), holds_here_only=True)


def _bound_call(out: Emitter, site: Site, call: x.Invocation) -> BoundCall:
    out.w.memo.spent = 0
    try:
        return bind_call(out.w, out.unit, site, call)
    except LIMITS:
        return BoundCall(Open({}, OpenReason.TOO_COMPLEX), holds_here_only=True)


def _follow_arguments(out: Emitter, site: Site, bound: BoundCall, call: x.Invocation) -> None:
    if summaries.PLAIN_KINDS.issuperset(map(type, call.arguments)):
        return
    out.w.memo.spent = 0
    arguments = Arguments(out.w, out.unit, call)
    try:
        for function in bound.runs:
            out.resolved.summaries += summaries.of_call(out.w, function, arguments)
        _add_stand_ins(out, site, bound, call, arguments)
    except LIMITS:
        return  # a parameter is never taken to be given only what is summarised


def _add_stand_ins(out: Emitter, site: Site, bound: BoundCall, call: x.Invocation, arguments: Arguments) -> None:
    if out.unit.rules.structural_classes:
        for function in bound.runs:
            stand_ins.add_arguments(out, function, arguments, site)
        for target in () if bound.runs else bound.binding.targets:
            if type(target) is Symbol and target.is_class:
                stand_ins.add_fields(out, target, call, site)


def _extended_id(out: Emitter, extension: int) -> int | None:
    try:
        classes = hierarchy.extended(out.w, out.unit.symbol(extension))
    except LIMITS:
        return None
    return next((cls.id for cls in classes if cls.is_in_graph), None)


def _spelling(expr: Expr, slots: list[Expr]) -> Hashable:
    """A name or a chain of members, in a form that is equal wherever it means the same. None for anything else."""
    if type(expr) is x.Local:
        held = slots[expr.slot]
        return held if type(held) is x.Name or type(held) is x.Self else expr
    if type(expr) is x.Member:
        owner = _spelling(expr.owner, slots)
        return owner and (owner, expr.name)
    if type(expr) is x.Typed and not expr.arguments:
        named = _spelling(expr.name, slots)
        return named and (named,)
    return expr if type(expr) is x.Name or type(expr) is x.Self else None


def _call_detail(call: x.Invocation, bound: BoundCall) -> CallDetail:
    written = call.keywords
    if x.TRAILING in written:
        written = tuple([keyword for keyword in written if keyword != x.TRAILING])
    return CallDetail(len(call.arguments), written, x.Spread in map(type, call.arguments), bound.passes_receiver)
