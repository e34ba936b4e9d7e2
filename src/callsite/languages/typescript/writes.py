"""The calls and spreads that change an object or a container, and so add to what its readers may find there."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from callsite.facts.definitions import DATA_KINDS, Definition, Kind
from callsite.facts.expressions import (
    ANYTHING,
    Call,
    Defined,
    Element,
    Expr,
    Literal,
    Member,
    Narrow,
    New,
    Spread,
    Typed,
    is_standard,
    or_else,
    standard,
    union,
)
from callsite.facts.files import HOLE
from callsite.facts.locating import shadow_name
from callsite.languages.typescript.lowering import Lowering, instance
from callsite.languages.writes import may_lead_into_project
from callsite.schema.keys import ANONYMOUS

GROWERS = {
    "push": ("Array", slice(None)), "unshift": ("Array", slice(None)), "splice": ("Array", slice(2, None)),
    "fill": ("Array", slice(1)), "add": ("Set", slice(None)), "set": ("Map", slice(None)),
}  # fmt: skip
"""The methods that add to a container, each with its class and the arguments that it adds."""
_ARRAY_MAKERS = frozenset({"of", "from", "map", "flatMap", "filter", "slice", "concat", "values"})
WRITERS = {
    "assign": ("Object.assign",),
    "set": ("Reflect.set",),
    "setPrototypeOf": ("Object.setPrototypeOf", "Reflect.setPrototypeOf"),
    "defineProperty": ("Object.defineProperty", "Reflect.defineProperty"),
    "defineProperties": ("Object.defineProperties",),
}
"""The standard functions that assign members of their first argument, by their last name."""


def written_on(owner: Expr) -> Expr:
    """What has the members that are assigned on a value. A prototype's are those of its class's instances."""
    return Typed(owner.owner, ()) if type(owner) is Member and owner.name == "prototype" else owner


def write_members(b: Lowering, writer: str, arguments: tuple[Expr, ...]) -> Expr | None:
    """Record what one of the `WRITERS` assigns. Returns its result, where its signature cannot tell that."""
    owner, *given = written_on(arguments[0]), *arguments[1:]
    if writer == "setPrototypeOf":
        b.write(owner, given[0], Kind.COPY)  # the prototype's members may now be found in the place of the class's
        return None
    if writer == "defineProperties":
        described = _object_literal(b, given[0])
        if described is None or described.spreads:
            b.write(owner, ANYTHING, Kind.COMPUTED_ASSIGNMENT)
        for name in (described and described.members) or ():
            b.write(b.member(owner, name), ANYTHING)
        return None
    if writer != "assign":
        key, value = given[0], given[-1] if writer == "set" else ANYTHING
        if type(key) is Literal and key.text and HOLE not in key.text:
            b.write(b.member(owner, key.text), value)
        else:
            b.write(owner, value, Kind.COMPUTED_ASSIGNMENT)
        return None
    sources = [ANYTHING if type(each) is Spread else each for each in given]
    if (literal := _object_literal(b, owner)) is not None:
        for source in sources:
            spread_into(b, literal, source)
        return owner
    for source in sources:
        if (literal := _object_literal(b, source)) is not None and not literal.spreads:
            for name in literal.members or ():
                b.write(b.member(owner, name), Member(source, name))
        else:
            b.write(owner, source, Kind.COPY)
    return None


def _object_literal(b: Lowering, value: Expr) -> Definition | None:
    made = b.definitions[value.name.definition] if type(value) is Typed and type(value.name) is Defined else None
    return made if made is not None and made.kind == Kind.CLASS and made.name == ANONYMOUS else None


def spread_into(b: Lowering, container: Definition, source: Expr) -> None:
    """Give an object the members of another, which replace those that it has so far."""
    if not container.index:
        container.wildcards = (source, *container.wildcards)
        later = b.define(Kind.NAMESPACE, shadow_name(""), parent=b.module)
        later.wildcards = (source,)
        for name in dict.fromkeys([*b.exports, *(each.public for each in b.exported_names)]):
            b.add_member(b.module, later, shadow_name(name))
        return
    source = b.slot(source)
    for name in list(container.members or ()):
        if member := b.member_of(container, name, DATA_KINDS):
            earlier = b.assigned_so_far(member)
            if len(earlier) == 1 and type(earlier[0]) is Literal:
                earlier[0] = or_else(Member(source, name), earlier[0])
            else:
                b.add_value(member, Member(source, name))
        else:
            b.write(Member(instance(container), name), Member(source, name))
    container.bases = (source, *container.bases)
    if container.name == ANONYMOUS and not container.is_symbol:
        container.spreads = (source, *container.spreads)


def grow(b: Lowering, container: Node, lowered: Expr, class_name: str, added: tuple[Expr, ...]) -> None:
    """Add to the elements of an array, a set or a map whose type follows from how it was made."""
    values = added[1:] if class_name == "Map" else added
    if not any(map(may_lead_into_project, values)):
        return
    keys = added[:1] if class_name == "Map" else ()
    more = standard(class_name, *keys, elements(values))
    variable = b.own_variable(b.text(container)) if container.type == "identifier" else None
    if variable is None:
        b.write(lowered, more, Kind.ADDITION)
    elif variable in b.state:
        first, held = b.slots[variable.assigned[0].slot], b.state[variable]
        if is_standard(first, class_name):
            b.store(variable, union([held, more]))
        elif not b.is_typed and _may_make_container(first):
            b.store(
                variable, union([held, Narrow(more, variable.assigned[0], True)])
            )  # only if it proves to be of that class


def _may_make_container(value: Expr) -> bool:
    if type(value) is New:
        return bool(value.arguments)  # one that starts empty may hold anything already
    return type(value) is Call and type(value.callee) is Member and value.callee.name in _ARRAY_MAKERS


def elements(items: Iterable[Expr]) -> Expr:
    return union(Element(item.operand) if type(item) is Spread else item for item in items)
