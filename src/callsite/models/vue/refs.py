"""The functions that put an object's members in refs, or take the values out of them."""

from __future__ import annotations

from callsite.facts.expressions import Want
from callsite.models.script_literals import Source
from callsite.resolve import evaluation, members, standard_names
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Ref, Value, Values, merge

REFS = "vue.ToRefs"
"""An object with a ref for each member of the one that it holds."""
IN_REF = "vue.ToRef"
"""The receiver of a member that is read as a ref. It holds the member's value."""


def _is_ref(value: Value) -> bool:
    return type(value) is Instance and value.cls.unit.is_stub and value.cls.outside_name == "vue.Ref"


def are_refs(values: Values) -> bool:
    return all(map(_is_ref, values))


def unwrapped(values: Values) -> Values:
    return merge([
        (each.arguments[0] if each.arguments else UNKNOWNS) if type(each) is Instance and _is_ref(each) else (each,)
        for each in values
    ])  # fmt: skip


def wrapped(w: World, unit: Unit, values: Values) -> Values:
    cls = standard_names.class_named(w, unit, "vue.Ref")
    return UNKNOWNS if cls is None else (Instance(cls, (unwrapped(values),)),)


def refs_of(held: Values) -> Values:
    return (Outside(REFS, is_instance=True, carries=True, arguments=(held,)),)


def member(w: World, unit: Unit, refs: Outside, name: str) -> Values:
    """The name is still the held object's member. The receiver has it read as a ref."""
    found = members.of_values(w, unit, refs.arguments[0], name, Want.VALUE) if refs.arguments else UNKNOWNS
    return merge([(_in_ref(w, each),) if type(each) is Ref else UNKNOWNS for each in found])


def _in_ref(w: World, member: Ref) -> Ref:
    return Ref(member.symbol, Outside(IN_REF, is_instance=True, arguments=(evaluation.values_of(w, (member,)),)))


def ref_of(owner: Source, arguments: Arguments) -> Values | None:
    """Returns the result of `toRef(props, "title")`."""
    name = owner.at(arguments.exprs[1]).text() if len(arguments.exprs) == 2 else None
    if name is None:
        return None
    return wrapped(owner.w, owner.unit, evaluation.member_values(owner.w, owner.unit, arguments[0], name))
