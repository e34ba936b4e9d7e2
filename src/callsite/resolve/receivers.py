"""What kind of receiver a member is reached through, which tells readers of the graph how far it can dispatch."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.resolve import evaluation, hierarchy
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Super, Value, Values
from callsite.schema.vocabulary import Receiver

# Reading a member from an enum is slow, and these are read for every site.
SELF, SUPER, CLASS, VALUE = Receiver.SELF, Receiver.SUPER, Receiver.CLASS, Receiver.VALUE

MAX_LOCAL_HOPS = 8
"""How many locals, each holding the one before, are followed to what a name stands for."""


def receiver_of(w: World, unit: Unit, token: Expr, named: Values, enclosing: int) -> Receiver | None:
    """`token` is the name or the member that a site writes, and `named` what it binds to. None if that is no member."""
    kind = None
    for found in named:
        if type(found) is Ref and found.receiver is not None:
            own = _receiver(w, unit, token, found, enclosing)
            if kind is not None and own is not kind:
                return VALUE
            kind = own
    if kind is None and type(token) is x.Member and named and type(named[0]) is Outside and named[0].carries:
        return _of_outside_base(w, unit, token, enclosing)
    return kind


def _of_outside_base(w: World, unit: Unit, token: x.Member, enclosing: int) -> Receiver | None:
    """`self` or `super`, for a member that the class around a site inherits from a library."""
    written = as_written(unit, token)
    if written is VALUE or not unit.rules.bases_override:
        return None
    match evaluation.evaluate(w, unit, token.owner):
        case (Instance(cls=cls) | Super(instance=Instance(cls=cls)) | Class(instance=Instance(cls=cls)),):
            return written if cls is _class_around(w, unit.symbol(enclosing)) else None
    return None


def _receiver(w: World, unit: Unit, token: Expr, found: Ref, enclosing: int) -> Receiver:
    receiver = found.receiver
    instance: Value | None = receiver.instance if type(receiver) is Class else receiver
    if type(instance) is Instance and instance.is_self:
        written = as_written(unit, token)
        if written is not VALUE and instance.cls is _class_around(w, unit.symbol(enclosing)):
            # Where bases only lend their members, one that is inherited runs on the embedded value.
            if unit.rules.bases_override or hierarchy.owner(w, found.symbol) is instance.cls:
                return written
    return CLASS if type(receiver) is Class and receiver.is_named else VALUE


def as_written(unit: Unit, token: Expr) -> Receiver:
    """The kind of receiver that a name or a member is written with."""
    if type(token) is not x.Member and type(token) is not x.Extended:
        return SELF  # a bare name, whose receiver is implicit
    owner = token.owner
    for _ in range(MAX_LOCAL_HOPS):
        if type(owner) is x.Self:
            return SELF
        if type(owner) is x.Local:
            owner = unit.slots[owner.slot]
        elif type(owner) is x.IfDefined:  # a block keeps the receiver around it, unless its callee gives it another
            owner = owner.otherwise
        elif type(owner) is x.ClassOf:
            owner = owner.instance
        elif type(owner) is x.Super or type(owner) is x.Past:
            return SUPER
        else:
            break
    return VALUE


def _class_around(w: World, symbol: Symbol) -> Symbol | None:
    """The class whose code a symbol is a part of."""
    while symbol.kind != Kind.MODULE:
        if symbol.is_class and symbol.definition.extended is None:
            return symbol
        parent = symbol.parent
        if parent.definition.extended is not None and (owner := hierarchy.owner(w, symbol)) is not None:
            return owner
        symbol = parent
    return None
