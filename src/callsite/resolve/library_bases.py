"""What the installed bases of a project's class mean for its members: which they override, type or hide."""

from __future__ import annotations

import re

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Want
from callsite.facts.language import LibrarySource
from callsite.resolve import calls, declarations, generics, hierarchy, members, modelled, overriding
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Value, Values, identity


def overridden(w: World, member: Symbol) -> list[str]:
    """The outside names of the members that installed bases declare in its place."""
    if not member.parent.is_class or not overriding.can_override(member) or not member.unit.rules.bases_override:
        return []
    own = Instance(member.parent)
    receiver = Class(own) if member.flags & Flag.STATIC else own
    want = Want.CALLEE if member.is_function else Want.VALUE
    return [
        f"{base.name}.{member.name}"
        for base in modelled.outside_bases(w, member.parent)
        if any(type(each) is Ref for each in declarations.of_base(w, base, receiver, member.name, want))
    ]


def parameter(w: World, method: Symbol, position: int) -> Values:
    """The type that an installed base declares for the same parameter of the method that this one overrides."""
    cls = method.parent
    if not cls.definition.bases or not cls.is_class or cls.unit.is_stub or not overriding.can_override(method):
        return ()
    own, name = hierarchy.own_instance(w, cls, is_self=True), method.definition.parameters[position].name
    receiver = Class(own) if method.flags & Flag.STATIC else own
    match declarations.inherited(w, hierarchy.ancestors(w, cls), receiver, method.name, Want.CALLEE):
        case (_, (Ref(symbol=inherited) as found,)) if inherited.is_function:
            for index, each in enumerate(inherited.definition.parameters):
                if each.name == name and each.type is not None:
                    declared = generics.substitute(
                        calls.own_parameter_type(w, inherited, index), calls.bindings_of(found)
                    )
                    return () if hierarchy.root(w, cls) in map(identity, declared) else declared
    return ()


def hiding(w: World, cls: Symbol, receiver: Value, found: Values, skip: int = 0) -> Values:
    """Replaces `found`, a member inherited from the project, with that of an installed base which comes before it.

    Both are returned if the base's member may pass the call on. `skip` leaves out the class's first ancestors.
    """
    member, source = found[0], cls.unit.language.library_source
    if type(member) is not Ref or source is None or member.symbol.flags & Flag.ON_INSTANCE:
        return found
    name, line = member.symbol.name, hierarchy.ancestors(w, cls)[skip:]
    place = next((at for at, each in enumerate(line) if identity(each) is member.symbol.parent), 0)
    for base in line[:place]:
        declared = declarations.of_base(w, base, receiver, name, Want.ANY) if type(base) is Outside else ()
        if type(base) is not Outside or not declared or type(first := declared[0]) is not Ref:
            continue
        # A class that both lines share comes after all that derive from it.
        is_shared = any(hierarchy.as_library_ancestor(w, each, first.symbol.parent) for each in line[place:])
        if is_shared or first.symbol.flags & Flag.ON_INSTANCE:
            continue
        own = Outside(f"{base.name}.{name}", members.MAX_OUTSIDE_STEPS, carries=True, declaration=declared)
        return (own, *found) if _may_pass_on(w, first.symbol, source) else (own,)
    return found


def _may_pass_on(w: World, member: Symbol, source: LibrarySource) -> bool:
    """Whether a library's member may run the next of its name in the order of lookup."""
    path = member.unit.path
    text = w.library_files.text(path) if path.endswith(source.suffixes) else None
    if text is None or not source.super_member or member.flags & Flag.CONDITIONAL:
        return True
    return member.name in re.findall(source.super_member, text)
