"""Protocols: classes that others meet by having their methods. They are few, so each class looks for them."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import Flag, Kind, Passing
from callsite.facts.expressions import Want
from callsite.facts.files import PROTOCOL_METHODS, shared_key
from callsite.resolve import hierarchy, members
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref


def met_by(w: World, cls: Symbol) -> Iterator[tuple[Symbol, list[tuple[Symbol, Symbol]]]]:
    """Each protocol whose methods a class has without deriving from it, with the class's own method for each."""
    family = cls.unit.language.family
    candidates: dict[Symbol, None] = {}
    for name in cls.definition.members or ():
        for method in w.published(shared_key(PROTOCOL_METHODS, name), family):
            candidates[method.parent] = None
    if cls in candidates:
        return
    for protocol in candidates:
        if hierarchy.as_ancestor(w, Instance(cls), protocol):
            continue
        if (pairs := _matched_methods(w, cls, protocol)) is not None:
            yield protocol, [(own, wanted) for own, wanted in pairs if own.parent is cls and wanted.parent is protocol]


def _matched_methods(w: World, cls: Symbol, protocol: Symbol) -> list[tuple[Symbol, Symbol]] | None:
    """The class's member for each of the protocol's methods, or None if it lacks one."""
    pairs = []
    for name, wanted in _required_methods(w, protocol).items():
        found = members.declared(w, cls, name, Want.CALLEE, False)
        if not found or type(found[0]) is not Ref or not _may_stand_for(found[0].symbol, wanted):
            return None
        pairs.append((found[0].symbol, wanted))
    return pairs


def _required_methods(w: World, protocol: Symbol) -> dict[str, Symbol]:
    required = {}
    for ancestor in reversed(hierarchy.ancestors(w, protocol)):
        if type(ancestor) is Instance and not ancestor.cls.unit.is_stub:
            for name in w.member_names(ancestor.cls):
                for member in w.own_members(ancestor.cls, name):
                    if member.kind == Kind.METHOD and not member.flags & Flag.CONSTRUCTOR:
                        required[name] = member
    return required


def _may_stand_for(own: Symbol, wanted: Symbol) -> bool:
    mine, theirs = own.definition.parameters, wanted.definition.parameters
    takes_any = any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in (*mine, *theirs))
    required = sum(each.default is None for each in mine)
    return not own.is_function or takes_any or required <= len(theirs) <= len(mine)
