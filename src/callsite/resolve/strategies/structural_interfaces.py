"""Interfaces that a class implements by having their methods.

In the first pass each class summarises which methods it has. In the late pass each interface looks for its classes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from callsite.facts.definitions import Flag, Kind
from callsite.facts.expressions import Want
from callsite.resolve import calls, generics, hierarchy, members, overloads, summaries
from callsite.resolve.project import Summary
from callsite.resolve.strategies import library_interfaces
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Outside, Ref, Unknown, Values, is_ours
from callsite.schema.keys import ANONYMOUS


class Implementer(NamedTuple):
    cls: Symbol
    methods: list[tuple[Symbol, Symbol]]
    """Its method for each of the interface's."""
    is_sure: bool
    """It is not sure if either embeds a type that was not read, whose methods we cannot list."""


def summarise(w: World, symbol: Symbol) -> Iterator[Summary]:
    """Tells interfaces that a class has a method of some name. `symbol` is that method, or a class that embeds it."""
    if symbol.is_class:
        for ancestor in hierarchy.ancestors(w, symbol)[1:]:
            if type(ancestor) is Instance and not ancestor.cls.unit.is_stub:
                yield f"embeds {summaries.address(ancestor.cls)}", summaries.address(symbol)
        return
    owner = symbol.parent
    for cls in hierarchy.extended(w, owner) if owner.kind == Kind.EXTENSION else [owner]:
        if cls.is_class and cls.is_in_graph:
            yield f"has {symbol.name}", summaries.address(cls)


def implementers(w: World, interface: Symbol) -> Iterator[Implementer]:
    wanted = library_interfaces.methods_of(w, interface)
    is_read = _is_read_whole(w, interface)
    addresses = {address for method in wanted for address in w.summarised(f"has {method.name}")}
    addresses.update([outer for address in sorted(addresses) for outer in w.summarised(f"embeds {address}")])
    for address in sorted(addresses):
        cls = summaries.at_address(w, address)
        w.memo.spent = 0
        if cls is not None and cls.kind == Kind.CLASS and (pairs := matched_methods(w, cls, wanted)):
            yield Implementer(cls, pairs, len(pairs) == len(wanted) and is_read)


def _is_read_whole(w: World, cls: Symbol) -> bool:
    return not any(type(each) in (Outside, Unknown) for each in library_interfaces.with_declarations(w, cls))


def matched_methods(w: World, cls: Symbol, wanted: list[Symbol]) -> list[tuple[Symbol, Symbol]]:
    """The class's method for each that it is known to have. Empty if it is known to lack one."""
    pairs = []
    for method in wanted:
        found = members.of_values(w, cls.unit, (Instance(cls),), method.name, Want.CALLEE)
        found = tuple(one for each in found for one in (each.declaration if type(each) is Outside else (each,)))
        own = [each for each in found if type(each) is Ref and each.symbol.is_function]
        if own and _same_shape(w, own[0], method.ref):
            pairs.append((own[0].symbol, method))
        elif own or not _may_be_lent(w, cls, method):
            return []
    return pairs


def _may_be_lent(w: World, cls: Symbol, method: Symbol) -> bool:
    """Whether a library's type that the class embeds may have the method. It names no type of the project that it was
    not given as a type argument."""
    unread = [each for each in library_interfaces.with_declarations(w, cls) if type(each) in (Outside, Unknown)]
    if not unread or not method.flags & Flag.EXPORTED:
        return False
    if any(type(each) is not Outside or each.carries for each in unread):
        return True
    return not _mentions_ours(w, (method.ref,))


def _mentions_ours(w: World, types: Values, depth: int = 0) -> bool:
    for value in types if depth <= generics.MAX_NESTING else ():
        inner: Iterable[Values] = ()
        if type(value) is Instance:
            if is_ours(value) and value.cls.name != ANONYMOUS:
                return True
            inner = value.items or value.arguments
        elif type(value) is Ref and value.symbol.is_function:
            positions = range(len(value.symbol.definition.parameters))
            inner = [calls.declared_result(w, value), *(calls.parameter_type(w, value, at) for at in positions)]
        if any(_mentions_ours(w, each, depth + 1) for each in inner):
            return True
    return False


def _same_shape(w: World, one: Ref, other: Ref) -> bool:
    mine, theirs = one.symbol, other.symbol
    if not theirs.flags & Flag.EXPORTED and mine.unit.folder != theirs.unit.folder:
        return False
    my_results, their_results = _results(calls.declared_result(w, one)), _results(calls.declared_result(w, other))
    return (
        overloads.same_signature(w, one, other)
        and len(my_results) == len(their_results)
        and all(overloads.same_type(w, a, b) for a, b in zip(my_results, their_results, strict=True))
    )


def _results(values: Values) -> tuple[Values, ...]:
    whole = values[0] if values else None
    return whole.items if type(whole) is Instance and whole.items is not None else (values,)
