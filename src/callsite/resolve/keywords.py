"""Keyword arguments that set a field, as in `Item(price=1)`. No parameter is written for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind, Passing
from callsite.facts.files import Site, field_key
from callsite.facts.rows import OpenRow, span_of
from callsite.resolve import calls, evaluation, members, scopes
from callsite.resolve.binding import REFERENCES, BoundCall
from callsite.resolve.emitter import Emitter
from callsite.resolve.memo import LIMITS
from callsite.resolve.outcomes import Open
from callsite.resolve.strategies import stand_ins
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Ref, Super, Value, Values, is_vague
from callsite.schema.vocabulary import OpenReason, Receiver, Resolution

_OF_A_KNOWN_NAME = (OpenReason.UNKNOWN_VALUE, OpenReason.LIBRARY_INTERFACE)
"""The reasons that doubt what runs. Whatever does must take the same keywords as the known targets."""


def add_keywords(out: Emitter, site: Site, call: x.Invocation, bound: BoundCall, source: int) -> None:
    """Adds a reference at each keyword that names a field, and an open row at each that may."""
    separator = out.unit.rules.keyword_separator
    for keyword, start in zip(call.keywords, site.keyword_starts, strict=True):
        if separator and separator in keyword and _may_be_passed_on(bound, keyword):
            _add_open_parts(out, keyword, separator, start, source)
        if not out.w.publishers(field_key(keyword)):
            continue
        out.w.memo.spent = 0
        try:
            named = list(dict.fromkeys(_named(out.w, out.unit, call, bound, keyword)))
        except LIMITS:
            named = [None]
        span = span_of(out.line_starts, start, start, start + len(keyword))
        for field in filter(None, named):
            resolution = Resolution.EXACT if len(named) == 1 else Resolution.OVERLOAD
            out.relate(REFERENCES, source, field, keyword, span, resolution).receiver = Receiver.VALUE
            if out.unit.rules.structural_classes:
                with suppress(*LIMITS):
                    argument = call.arguments[call.keywords.index(keyword) - len(call.keywords)]
                    stand_ins.add_field(out, field, argument, site)
        if None in named:
            row = OpenRow(REFERENCES, source, keyword, span, OpenReason.UNTYPED_RECEIVER, None)
            out.resolved.open_sites.append(row)


def _may_be_passed_on(bound: BoundCall, keyword: str) -> bool:
    """Whether a keyword is given to unknown code, or to a function that takes any keyword and may pass it on."""
    if type(bound.binding) is Open and not bound.binding.targets:
        return True
    return any(_has_keyword_rest(each) and not _has_parameter(each, keyword) for each in bound.runs)


def _add_open_parts(out: Emitter, keyword: str, separator: str, start: int, source: int) -> None:
    for part in keyword.split(separator):
        if out.w.publishers(field_key(part)):
            span = span_of(out.line_starts, start, start, start + len(part))
            out.resolved.open_sites.append(OpenRow(REFERENCES, source, part, span, OpenReason.UNTYPED_RECEIVER, None))
        start += len(part) + len(separator)


def _named(w: World, unit: Unit, call: x.Invocation, bound: BoundCall, keyword: str) -> Iterator[Symbol | None]:
    """The fields that a keyword names, and None if it may name others."""
    if type(bound.binding) is Open and not (bound.binding.targets and bound.binding.reason in _OF_A_KNOWN_NAME):
        yield None
    is_taken = bool(bound.runs) and all(_has_parameter(function, keyword) for function in bound.runs)
    if is_taken:
        return
    is_passed_on = any(_has_keyword_rest(function) for function in bound.runs)
    for target in bound.binding.targets:
        if type(target) is Symbol and target.is_class:
            fields = _fields(w, target, keyword)
            yield from fields
            if fields and is_passed_on:
                yield None  # the constructor decides what becomes of it
        elif type(target) is Symbol and is_passed_on:
            yield None
        elif type(target) is str and not any(each.reads_keywords(target) for each in w.hooks_for(unit, target)):
            yield from _through_library(w, unit, call, target, keyword)


def _has_parameter(function: Ref, keyword: str) -> bool:
    parameters = function.symbol.definition.parameters
    return any(each.name == keyword and each.passing in (Passing.EITHER, Passing.KEYWORD) for each in parameters)


def _has_keyword_rest(function: Ref) -> bool:
    return any(each.passing == Passing.KEYWORD_REST for each in function.symbol.definition.parameters)


def _fields(w: World, cls: Symbol, name: str) -> list[Symbol]:
    found = members.declared(w, cls, name, scopes.Want.VALUE, False)
    symbols = [each.symbol for each in found if type(each) is Ref]
    return [symbol for symbol in symbols if symbol.kind == Kind.FIELD and symbol.is_in_graph]


def _through_library(w: World, unit: Unit, call: x.Invocation, callee: str, keyword: str) -> Iterator[Symbol | None]:
    """A library can set the fields of what it is called on, or of its first argument."""
    given: Values = calls.Arguments(w, unit, call)[0] if len(call.arguments) > len(call.keywords) else ()
    is_copier = callee in unit.rules.copiers
    if is_copier and (not given or any(map(is_vague, given))):
        yield None
    receivers = evaluation.evaluate(w, unit, call.callee.owner) if type(call.callee) is x.Member else ()
    for value in (*given, *receivers):
        cls = _class_of(value)
        fields = _fields(w, cls, keyword) if cls is not None else []
        yield from fields
        if fields and not is_copier and callee.rpartition(".")[2] not in unit.rules.copiers:
            yield None


def _class_of(value: Value) -> Symbol | None:
    instance = value.instance if type(value) is Class or type(value) is Super else value
    return instance.cls if type(instance) is Instance else None
