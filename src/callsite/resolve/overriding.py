"""Which members override which, and which classes meet an interface without naming it."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import DATA_KINDS, Flag, Kind, Passing
from callsite.facts.files import PROTOCOL_METHODS, shared_key
from callsite.resolve import calls, evaluation, hierarchy, members, overloads, scopes, summaries
from callsite.resolve.project import Summary
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values

_NEVER = Flag.CONSTRUCTOR | Flag.PRIVATE


def _can_override(symbol: Symbol) -> bool:
    return (symbol.is_function or symbol.kind in DATA_KINDS) and not symbol.flags & _NEVER


def overridden(w: World, member: Symbol) -> list[Symbol]:
    """The nearest namesake through each of the bases of a member's class."""
    owner = member.parent
    if not _can_override(member) or not (owner.is_class or owner.kind == Kind.EXTENSION):
        return []
    rules = owner.unit.rules
    is_static = bool(member.flags & Flag.STATIC) and rules.separate_statics
    if rules.overloading and member.flags & Flag.STATIC:
        return []
    want = scopes.Want.CALLEE if member.is_function else scopes.Want.VALUE
    name = member.name + rules.setter_suffix if member.flags & Flag.SETTER else member.name
    found: dict[Symbol, None] = {}
    if rules.methods_only_callees and not member.is_function:  # a field overrides what its implied getter does
        for getter in w.own_members(owner, name):
            if getter.flags & Flag.IMPLIED and getter.is_function:
                found |= dict.fromkeys(overridden(w, getter))
    for base in _bases_of(w, owner):
        if type(base) is Instance:
            inherited = members.declared(w, base.cls, name, want, is_static)
            for each in _overridable_bodies(w, member, inherited) if rules.out_of_line_members else inherited:
                if type(each) is Ref and _matches(w, member, members.reached(w, each, base, base)):
                    found[_written(each.symbol)] = None
    return [symbol for symbol in found if symbol is not member]


def _written(member: Symbol) -> Symbol:
    source = member.definition.implied_by
    return member if source is None else member.unit.symbol(source)


def _overridable_bodies(w: World, member: Symbol, inherited: Values) -> Values:
    """Bodies override bodies, but only a member's declaration in its class says whether it can be overridden."""
    declared = [each for each in inherited if type(each) is Ref and each.symbol.parent.is_class]
    open_ones = [each for each in declared if _can_override(each.symbol) and not member.flags & Flag.DECLARATION]
    return tuple(body for each in open_ones for body in overloads.bodies(w, each, inherited))


def most_general(w: World, methods: list[Symbol]) -> list[Symbol]:
    """The members, with those that override the same one replaced by it. Queries follow overrides back down."""
    families: dict[Symbol, list[Symbol]] = {}
    for member in methods:
        chain = [member]
        while above := [each for each in overridden(w, chain[-1]) if not each.unit.is_stub and each not in chain]:
            chain.append(above[0])
        families.setdefault(chain[-1], []).append(member)
    return [top if len(family) > 1 else family[0] for top, family in families.items()]


def _bases_of(w: World, owner: Symbol) -> Values:
    definition, rules = owner.definition, owner.unit.rules
    if not rules.bases_override:
        return ()
    if owner.is_class and definition.extended is None:
        return (*hierarchy.bases(w, owner), *(evaluation.expected_of(w, owner) if definition.expected else ()))
    if (definition.bases and not owner.is_class) or not (rules.merged_declarations or rules.out_of_line_members):
        return tuple(value for base in definition.bases for value in evaluation.evaluate(w, owner.unit, base))
    return tuple(base for cls in hierarchy.extended(w, owner) for base in hierarchy.bases(w, cls))


def _matches(w: World, member: Symbol, inherited: object) -> bool:
    if type(inherited) is not Ref or not _can_override(inherited.symbol):
        return False
    if not member.unit.rules.overloading:
        return not inherited.symbol.flags & Flag.SETTER or bool(member.flags & Flag.SETTER)
    if not (member.is_function and inherited.symbol.is_function):
        return member.kind == inherited.symbol.kind == Kind.PROPERTY
    return overloads.same_signature(w, member.ref, inherited)


def joined(w: World, cls: Symbol) -> Iterator[tuple[Symbol, Symbol]]:
    """Pairs of inherited members of which the first overrides the second only because this class has both."""
    if len(cls.definition.bases) < 2 or not cls.unit.rules.bases_override:
        return
    line = [each for each in hierarchy.ancestors(w, cls)[1:] if type(each) is Instance]
    nearest: dict[str, Instance] = {}
    for ancestor in line:
        for name in w.member_names(ancestor.cls):
            earlier, nearest[name] = nearest.get(name), ancestor
            if earlier is None or earlier.cls.unit.is_stub or hierarchy.distance(w, earlier, ancestor) is not None:
                continue
            for member in filter(_can_override, w.own_members(earlier.cls, name)):
                others = w.own_members(ancestor.cls, name)
                yield from ((member, other) for other in others if _matches(w, member, other.ref))


def method_summaries(w: World, symbol: Symbol) -> Iterator[Summary]:
    """Tell interfaces that a class has a method of some name. `symbol` is that method, or a class that embeds it."""
    if symbol.is_class:
        for ancestor in hierarchy.ancestors(w, symbol)[1:]:
            if type(ancestor) is Instance and not ancestor.cls.unit.is_stub:
                yield f"embeds {summaries.address(ancestor.cls)}", summaries.address(symbol)
        return
    owner = symbol.parent
    for cls in hierarchy.extended(w, owner) if owner.kind == Kind.EXTENSION else [owner]:
        if cls.is_class and cls.definition.is_symbol and not cls.unit.is_stub:
            yield f"has {symbol.name}", summaries.address(cls)


def protocols_met(w: World, cls: Symbol) -> Iterator[tuple[Symbol, list[tuple[Symbol, Symbol]]]]:
    """Each protocol whose methods a class has without deriving from it, with the class's own method for each."""
    family = cls.unit.language.family
    names = cls.definition.members or ()
    near = dict.fromkeys(
        one.parent for name in names for one in w.published(shared_key(PROTOCOL_METHODS, name), family)
    )
    for protocol in near:
        if cls in near or hierarchy.as_ancestor(w, Instance(cls), protocol):
            continue
        line = [each.cls for each in hierarchy.ancestors(w, protocol) if type(each) is Instance]
        wanted = {
            name: each
            for owner in reversed(line)
            for name in (() if owner.unit.is_stub else w.member_names(owner))
            for each in w.own_members(owner, name)
            if each.kind == Kind.METHOD and not each.flags & Flag.CONSTRUCTOR
        }
        had = {name: members.declared(w, cls, name, scopes.Want.CALLEE, False) for name in wanted}
        pairs = [(found[0].symbol, wanted[name]) for name, found in had.items() if found and type(found[0]) is Ref]
        if len(pairs) == len(wanted) and all(_may_stand_for(own, other) for own, other in pairs):
            yield protocol, [(own, other) for own, other in pairs if own.parent is cls and other.parent is protocol]


def _may_stand_for(own: Symbol, wanted: Symbol) -> bool:
    mine, theirs = own.definition.parameters, wanted.definition.parameters
    is_open = any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in (*mine, *theirs))
    required = sum(each.default is None for each in mine)
    return not own.is_function or is_open or required <= len(theirs) <= len(mine)


def implementers(w: World, interface: Symbol) -> Iterator[tuple[Symbol, list[tuple[Symbol, Symbol]], bool]]:
    """Each class that has all of an interface's methods, with its method for each, and whether that is sure: either
    may embed a library's type, whose methods we cannot list."""
    line = [each.cls for each in hierarchy.ancestors(w, interface) if type(each) is Instance]
    wanted = [
        each for cls in line for name in w.member_names(cls) for each in w.own_members(cls, name) if each.is_function
    ]
    addresses = {address for method in wanted for address in w.summarised(f"has {method.name}")}
    addresses.update([outer for address in sorted(addresses) for outer in w.summarised(f"embeds {address}")])
    for cls in filter(None, (summaries.at_address(w, address) for address in sorted(addresses))):
        w.memo.spent = 0
        pairs: list[tuple[Symbol, Symbol]] = []
        for method in wanted if cls.kind == Kind.CLASS else ():
            found = members.of_values(w, cls.unit, (Instance(cls),), method.name, scopes.Want.CALLEE)
            own = [each for each in found if type(each) is Ref and each.symbol.is_function]
            if own and _same_shape(w, own[0], method.ref):
                pairs.append((own[0].symbol, method))
            elif own or hierarchy.is_fully_known(w, cls) or not method.flags & Flag.EXPORTED:
                break
        else:
            if pairs:
                yield cls, pairs, len(pairs) == len(wanted) and hierarchy.is_fully_known(w, interface)


def _same_shape(w: World, one: Ref, other: Ref) -> bool:
    mine, theirs = one.symbol, other.symbol
    if not theirs.flags & Flag.EXPORTED and mine.unit.folder != theirs.unit.folder:
        return False
    results = [_results(calls.declared_result(w, each)) for each in (one, other)]
    return (
        overloads.same_signature(w, one, other)
        and len(results[0]) == len(results[1])
        and all(overloads.same_type(w, a, b) for a, b in zip(*results, strict=True))
    )


def _results(values: Values) -> tuple[Values, ...]:
    whole = values[0] if values else None
    return whole.items if type(whole) is Instance and whole.items is not None else (values,)
