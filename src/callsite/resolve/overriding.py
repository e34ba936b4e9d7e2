"""Which members override which."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.definitions import DATA_KINDS, Flag, Kind
from callsite.facts.files import explicit_key
from callsite.facts.language import FieldsAndMethods
from callsite.resolve import evaluation, generics, hierarchy, members, overloads, scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values

_NEVER = Flag.CONSTRUCTOR | Flag.PRIVATE


def can_override(symbol: Symbol) -> bool:
    return (symbol.is_function or symbol.kind in DATA_KINDS) and not symbol.flags & _NEVER


def overridden(w: World, member: Symbol) -> list[Symbol]:
    """The nearest namesake through each of the bases of a member's class."""
    owner = member.parent
    if not (owner.is_class or owner.kind == Kind.EXTENSION) or not can_override(member):
        return []
    rules = owner.unit.rules
    if rules.overloading and member.flags & Flag.STATIC:
        return []
    name = member.name + rules.setter_suffix if member.flags & Flag.SETTER else member.name
    found: list[Symbol] = []
    if not member.is_function and rules.fields_and_methods is FieldsAndMethods.SEPARATE:
        for getter in w.own_members(owner, name):  # a field overrides what its implied getter does
            if getter.flags & Flag.IMPLIED and getter.is_function:
                found += overridden(w, getter)
    for base in _bases_of(w, owner):
        if type(base) is Instance:
            found += _overridden_in(w, base, member, name)
    if found and member.definition.hides and owner.is_class:
        taken = [each for other in w.own_members(owner, explicit_key(name)) for each in overridden(w, other)]
        found = [each for each in found if each not in taken]
    if not found and rules.static_types and rules.bases_override and (root := hierarchy.root(w, owner)) is not None:
        found = _overridden_in(w, Instance(root), member, name)  # every class has this base, and none names it
    return [symbol for symbol in dict.fromkeys(found) if symbol is not member] if found else found


def functions_held(w: World, field: Symbol) -> list[Symbol]:
    """The project's functions that a field holds. They run in the place of a method that the field overrides."""
    held = [each.symbol for each in evaluation.held_by(w, field) if type(each) is Ref]
    return [each for each in held if each.is_function and each.is_in_graph]


def _overridden_in(w: World, base: Instance, member: Symbol, name: str) -> list[Symbol]:
    rules = member.unit.rules
    is_static = bool(member.flags & Flag.STATIC) and rules.separate_statics
    want = scopes.Want.CALLEE if member.is_function else scopes.Want.VALUE
    inherited = members.declared(w, base.cls, name, want, is_static)
    if rules.out_of_line_members:
        inherited = _overridable_bodies(w, member, inherited)
    return [
        _written(each.symbol)
        for each in inherited
        if type(each) is Ref and _matches(w, member.ref, members.reached(w, each, base, base))
    ]


def _written(member: Symbol) -> Symbol:
    source = member.definition.implied_by
    return member if source is None else member.unit.symbol(source)


def _overridable_bodies(w: World, member: Symbol, inherited: Values) -> Values:
    """Bodies override bodies, but only a member's declaration in its class says whether it can be overridden."""
    declared = [each for each in inherited if type(each) is Ref and each.symbol.parent.is_class]
    open_ones = [each for each in declared if can_override(each.symbol) and not member.flags & Flag.DECLARATION]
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


def _matches(w: World, own: Ref, inherited: object) -> bool:
    member = own.symbol
    if type(inherited) is not Ref or not can_override(inherited.symbol):
        return False
    if member.definition.hides and inherited.symbol.parent.kind != Kind.INTERFACE:
        return False
    if not member.unit.rules.overloading:
        return not inherited.symbol.flags & Flag.SETTER or bool(member.flags & Flag.SETTER)
    if not (member.is_function and inherited.symbol.is_function):
        return member.kind == inherited.symbol.kind == Kind.PROPERTY
    return overloads.same_signature(w, own, inherited)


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
            others = _members_of(w, ancestor, name)
            for member in _chosen_by(w, cls, name) or _members_of(w, earlier, name):
                if member.symbol.definition.hides and earlier.cls.kind == Kind.INTERFACE:
                    continue  # the class implements each interface apart
                for other in others:
                    if member.symbol is not other.symbol and can_override(member.symbol) and _matches(w, member, other):
                        yield member.symbol, other.symbol


def _members_of(w: World, ancestor: Instance, name: str) -> list[Ref]:
    bindings = tuple(generics.instance_bindings(w, ancestor).items())
    return [Ref(member, None, bindings) for member in w.own_members(ancestor.cls, name)]


def _chosen_by(w: World, cls: Symbol, name: str) -> list[Ref]:
    """The inherited member that a class prefers to its namesakes in other bases, by an alias of the same name."""
    aliases = [each for each in w.own_members(cls, name) if each.kind == Kind.ALIAS]
    found = scopes.follow(w, aliases, scopes.Want.CALLEE)
    return [each for each in found if type(each) is Ref and each.symbol.name == name]
