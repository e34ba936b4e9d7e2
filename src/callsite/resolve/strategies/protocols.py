"""Protocols: types that a class meets by having their members. They publish these, and each class looks for them."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import DATA_KINDS, Flag, Passing
from callsite.facts.expressions import Want
from callsite.facts.files import PROTOCOL_METHODS, shared_key
from callsite.resolve import evaluation, hierarchy, members, standard_names
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values, is_plain


def met_by(w: World, cls: Symbol) -> Iterator[tuple[Symbol, list[tuple[Symbol, Symbol]]]]:
    """Each protocol whose members a class has without deriving from it, with the class's member for each.

    The class itself is an object too, which may meet a protocol with its static members.
    """
    family = cls.unit.language.family
    candidates: dict[Symbol, None] = {}
    met_by_statics: set[Symbol] = set()
    for name, indexes in (cls.definition.members or {}).items():
        member = cls.unit.symbol(indexes[0])
        if member.is_in_graph and not member.flags & (Flag.PRIVATE | Flag.CONSTRUCTOR):
            protocols = [each.parent for each in w.published(shared_key(PROTOCOL_METHODS, name), family)]
            candidates.update(dict.fromkeys(protocols))
            if protocols and cls.unit.rules.separate_statics:
                if any(cls.unit.definitions[index].flags & Flag.STATIC for index in indexes):
                    met_by_statics.update(protocols)
    if cls in candidates:
        return
    named = [each for each in (Instance(cls), *evaluation.expected_of(w, cls)) if type(each) is Instance]
    for protocol in candidates:
        is_named = any(hierarchy.as_ancestor(w, each, protocol) for each in named)
        pairs = [] if is_named else matched_members(w, cls, protocol)
        if protocol in met_by_statics:
            pairs += matched_members(w, cls, protocol, is_static=True)
        if pairs:
            yield protocol, [(own, wanted) for own, wanted in pairs if own.is_in_graph and wanted.parent is protocol]


def matched_members(w: World, cls: Symbol, protocol: Symbol, *, is_static: bool = False) -> list[tuple[Symbol, Symbol]]:
    """The class's member for each of the protocol's that it has. It is empty if the class is known not to fit."""
    pairs = []
    for wanted in w.memo.get((protocol, "required"), _members, w, protocol):
        found = members.declared(w, cls, wanted.name, Want.CALLEE, is_static)
        if found and type(found[0]) is Ref:
            if not _may_stand_for(w, found[0].symbol, wanted):
                return []
            pairs.append((found[0].symbol, wanted))
        elif is_static and _every_class_has(w, cls, wanted.name):
            continue
        elif not wanted.definition.is_optional and (wanted.is_function or hierarchy.is_fully_known(w, cls)):
            return []
    if all(wanted.definition.is_optional for _, wanted in pairs):
        # Nearly any class fits a type of optional settings, and shares a field's name with one by chance.
        pairs = [(own, wanted) for own, wanted in pairs if own.is_function]
    return [(own, wanted) for own, wanted in pairs if own is not wanted]


def _every_class_has(w: World, cls: Symbol, name: str) -> bool:
    """Whether it is a member of functions, since a class is one."""
    function = standard_names.class_named(w, cls.unit, cls.unit.rules.function_class)
    return function is not None and bool(members.declared(w, function, name, Want.CALLEE, False))


def _members(w: World, protocol: Symbol) -> tuple[Symbol, ...]:
    by_name = {}
    for ancestor in reversed(hierarchy.ancestors(w, protocol)):
        if type(ancestor) is Instance and not ancestor.cls.unit.is_stub:
            for name in w.member_names(ancestor.cls):
                for member in w.own_members(ancestor.cls, name):
                    is_member = member.is_function or member.kind in DATA_KINDS
                    if is_member and member.is_in_graph and not member.flags & (Flag.CONSTRUCTOR | Flag.SETTER):
                        by_name[name] = member
    return tuple(by_name.values())


def _may_stand_for(w: World, own: Symbol, wanted: Symbol) -> bool:
    if own.flags & Flag.PRIVATE:
        return False
    if not wanted.is_function:
        return not own.is_function or not _is_plain_data(evaluation.held_by(w, wanted))
    mine, theirs = own.definition.parameters, wanted.definition.parameters
    takes_any = any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in (*mine, *theirs))
    required = sum(each.default is None for each in mine)
    may_ignore_some = not own.flags & Flag.RECEIVER  # where the receiver is a parameter, each argument needs one too
    return (
        not own.is_function or takes_any or (required <= len(theirs) and (may_ignore_some or len(theirs) <= len(mine)))
    )


def _is_plain_data(declared: Values) -> bool:
    return bool(declared) and all(map(is_plain, declared))
