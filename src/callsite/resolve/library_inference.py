"""When the value that is inferred from a library's unannotated source does not hold for a receiver.

A member's code is inferred once, as its own class sees itself. A subclass in the library may override what that code
uses, as a test client overrides the `request` that its factory's `get` returns.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import astuple

from callsite.facts import expressions as x
from callsite.resolve import hierarchy, members
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Class, Instance, Outside, Ref

MAX_FOLLOWED_MEMBERS = 40


def depends_on_override(w: World, member: Ref) -> bool:
    """Whether a library's member has no declared type, and its value uses a member that the receiver overrides."""
    symbol, receiver = member.symbol, member.receiver
    instance = receiver.instance if type(receiver) is Class else receiver
    if not symbol.unit.is_library or symbol.definition.type is not None or not symbol.parent.is_class:
        return False
    if type(instance) is not Instance or instance.cls is symbol.parent:
        return False
    return bool(w.memo.get((symbol, instance.cls, "overridden"), _overridden_uses, w, symbol, instance.cls))


def _overridden_uses(w: World, member: Symbol, cls: Symbol) -> tuple[Symbol, ...]:
    """The first member that the value depends on and that the class overrides. It is empty if there is none."""
    classes = [cls] if cls.unit.is_library else _installed_bases(w, cls)
    used = [member]
    for each in used:
        for name in _used_on_itself(each):
            own = _declared(w, member.parent, name)
            if any(_declared(w, other, name) not in ([], own) for other in classes) or len(used) > MAX_FOLLOWED_MEMBERS:
                return (each,)
            used += [one for one in own if one not in used and one.definition.type is None]
    return ()


def _installed_bases(w: World, cls: Symbol) -> list[Symbol]:
    bases = [each for base in hierarchy.ancestors(w, cls) if type(base) is Outside for each in base.declaration]
    return [each.cls for each in bases if type(each) is Instance]


def _declared(w: World, cls: Symbol, name: str) -> list[Symbol]:
    return [each.symbol for each in members.declared(w, cls, name, x.Want.ANY, False) if type(each) is Ref]


def _used_on_itself(member: Symbol) -> Iterator[str]:
    """The members of its own instance that a value is taken from. What is only passed as an argument is left out."""
    slots, seen = member.unit.slots, set[int]()
    pending: list[object] = [member.definition.value]
    while pending:
        expr = pending.pop()
        if type(expr) is x.Local:
            if expr.slot not in seen:
                seen.add(expr.slot)
                pending.append(slots[expr.slot])
        elif type(expr) is x.Member:
            owner = slots[expr.owner.slot] if type(expr.owner) is x.Local else expr.owner
            if type(owner) is x.Self or (type(owner) is x.ClassOf and type(owner.instance) is x.Self):
                yield expr.name
            pending.append(expr.owner)
        elif type(expr) is x.Call or type(expr) is x.New:
            pending.append(expr.callee)
        elif isinstance(expr, x.Expression):
            pending += astuple(expr)
        elif type(expr) is tuple:
            pending += expr
