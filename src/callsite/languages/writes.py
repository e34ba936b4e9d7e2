"""Assignments to what a file may not define itself. They are published, so that whoever reads the name finds them."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from callsite.facts.definitions import Definition, Kind
from callsite.facts.expressions import (
    NOTHING,
    Call,
    ClassOf,
    Declared,
    Defined,
    Expr,
    Literal,
    Local,
    Member,
    Module,
    Name,
    New,
    ParameterValue,
    Self,
    Typed,
    Written,
)
from callsite.facts.files import WRITES_BY_NAME, WRITES_BY_OWNER, module_name

MAX_HOPS = 8
"""How many locals, imports and calls are followed to the name of what is written on."""


class Write(Struct, frozen=True):
    kind: str
    """One of `WRITE_KINDS`, which says what the target and the value are."""
    target: Expr
    value: Expr
    pattern: str = ""
    """The name that a computed assignment writes to, with `HOLE` for each part that is not known."""


def may_lead_into_project(value: Expr) -> bool:
    """Whether it is anything but null, a number or a string."""
    return type(value) is not Literal and type(value) is not Written and value != NOTHING


def published_as(write: Write, definitions: Sequence[Definition], slots: Sequence[Expr]) -> tuple[str, list[str]]:
    """The namespace and the names under which readers look for a write. A target may have no name."""
    if write.kind in (Kind.COMPUTED_ASSIGNMENT, Kind.COPY):
        owner = _name_of_owner(write.target, definitions, slots)
        bases = [_name_of_owner(base, definitions, slots) for base in _bases_of(write.target, definitions, slots)]
        return WRITES_BY_OWNER, list(dict.fromkeys(filter(None, (owner, *bases))))
    target = slots[write.target.slot] if type(write.target) is Local else write.target
    return WRITES_BY_NAME, [target.name] if type(target) is Name or type(target) is Member else []


def _bases_of(owner: Expr, definitions: Sequence[Definition], slots: Sequence[Expr]) -> tuple[Expr, ...]:
    """What a method writes on its receiver, the methods of its class's bases read."""
    receiver = slots[owner.slot] if type(owner) is Local else owner
    return definitions[receiver.cls].bases if type(receiver) is Self else ()


def _name_of_owner(owner: Expr | None, definitions: Sequence[Definition], slots: Sequence[Expr]) -> str | None:
    """The name of the class, the module or the object that an expression is written to be."""
    for _ in range(MAX_HOPS):
        match owner:
            case Local(slot=slot):
                owner = slots[slot]
            case Call(callee=inner) | New(callee=inner) | Typed(name=inner) | ClassOf(instance=inner):
                owner = inner
            case Declared(type=inner) | Written(value=inner):
                owner = inner
            case ParameterValue(function=function, position=position):
                owner = definitions[function].parameters[position].type
            case Defined(definition=index) if definitions[index].kind == Kind.ALIAS:
                owner = definitions[index].target
            case Self(cls=index) | Defined(definition=index):
                return definitions[index].qualified_name.rpartition(".")[2]
            case Module(specifier=specifier):
                return module_name(specifier) if "/" in specifier else specifier.rpartition(".")[2]
            case Member(name=name):
                return name
            case Name(name=name):
                own = [definitions[index] for index in (definitions[0].members or {}).get(name, ())]
                if not own or (own[0].target or own[0].value) is None or own[0].kind not in (Kind.ALIAS, Kind.VARIABLE):
                    return name
                owner = own[0].type or own[0].target or own[0].value
            case _:
                break
    return None
