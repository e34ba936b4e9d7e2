"""Private members, in a language where the class of the code that names one decides what is reached."""

from __future__ import annotations

from callsite.facts.definitions import Flag, Kind
from callsite.resolve import hierarchy
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import UNKNOWN, Instance, Ref, Values


def seen_from(w: World, user: Symbol, named: Values) -> Values:
    """Adds what the code of `user` may reach in place of the members that the receiver's class has.

    A private member of its own class comes before a subclass's. Another class's private member cannot be seen, so
    that class's catch-all method answers.
    """
    while not user.is_class and user.kind != Kind.MODULE:
        user = user.parent
    found = list(named)
    for member in (each.symbol for each in named if type(each) is Ref):
        owner = member.parent
        if owner is user or not owner.is_class:
            continue
        if member.flags & Flag.PRIVATE and owner.flags & Flag.OPEN:
            found.append(UNKNOWN)
        namesakes = w.own_members(user, member.name) if user.is_class else ()
        private = [each for each in namesakes if each.flags & Flag.PRIVATE and each.kind == member.kind]
        if private and hierarchy.as_ancestor(w, Instance(owner), user):
            found += (each.ref for each in private)
    return tuple(dict.fromkeys(found))
