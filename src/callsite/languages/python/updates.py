"""Augmented assignments such as `left -= step`, whose operator may leave an object of another class behind."""

from __future__ import annotations

from tree_sitter import Node

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, union
from callsite.languages.python.expressions import operate
from callsite.languages.python.lowering import Lowering, Update, member_named
from callsite.languages.writes import may_lead_into_project


def update(b: Lowering, target: Node, old: Expr, operator: str, operand: Expr) -> None:
    """Record an update of anything but a function's own local."""
    if target.type == "attribute":
        if b.receiver is not None and b.text(target.children[0]) == b.receiver.name:
            b.updates.append(Update(b.receiver.cls, b.text(target.children[-1]), operator, operand))
        elif may_lead_into_project(operand):
            b.write(old, operate(b, old, operator, operand))
    elif target.type == "identifier":
        name = b.text(target)
        if b.outer_names.get(name, True):
            b.updates.append(Update(b.module if b.in_function else b.owner, name, operator, operand))
        elif (variable := b.scope.find(name)) is not None:
            # The variable's own slots will hold this result too, and so would lead back to it.
            before = union([b.slots[local.slot] for local in variable.assigned])
            b.write_outer_variable(name, operate(b, before, operator, operand))


def settle_updates(b: Lowering) -> None:
    """Apply each update to the plain assignments of its variable or field, once they are all known."""
    assigned: dict[int, Expr] = {}
    plain: set[int] = set()
    for each in b.updates:
        member = b.member_of(each.owner, each.name, (Kind.FIELD, Kind.VARIABLE))
        is_operand_plain = not may_lead_into_project(each.operand)
        if member is None:
            if not is_operand_plain:
                old = member_named(each.owner, each.name)
                b.write(old, operate(b, old, each.operator, each.operand))
            continue
        if member.index not in assigned:
            values = b.assigned_so_far(member)
            assigned[member.index] = b.slot(union(values))
            if not any(map(may_lead_into_project, values)):
                plain.add(member.index)
        if not (is_operand_plain and member.index in plain):  # a number or a string stays one
            b.add_value(member, operate(b, assigned[member.index], each.operator, each.operand))
