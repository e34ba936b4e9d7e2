"""Reads what a call or a variable is given, where a framework cares for the expression and not for its type."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.resolve import evaluation, scopes
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Instance, Outside, Ref


def argument(call: x.Invocation, position: int | None, keyword: str) -> Expr | None:
    """Returns what a call passes under a keyword, or else at a position."""
    positional = len(call.arguments) - len(call.keywords)
    if keyword in call.keywords:
        return call.arguments[positional + call.keywords.index(keyword)]
    return call.arguments[position] if position is not None and position < positional else None


def assigned_to(w: World, owner: Symbol, name: str) -> list[Expr]:
    """Returns what a module or a class assigns to its own variable of this name."""
    members = [each.definition for each in w.own_members(owner, name) if each.kind in DATA_KINDS]
    return [each.value for each in members if each.value is not None]


def outside_names(w: World, unit: Unit, expr: Expr) -> list[str]:
    return [each.name for each in evaluation.evaluate(w, unit, expr) if type(each) is Outside]


def items_in(w: World, unit: Unit, expr: Expr | None) -> Iterator[tuple[Unit, Expr]]:
    """Yields an expression, or each item of a list or a tuple, with variables replaced by what they are assigned."""
    pending = [] if expr is None else [(unit, expr)]
    seen: set[tuple[Unit, Expr]] = set()
    while pending:
        if (item := pending.pop()) not in seen:
            seen.add(item)
            if (inner := _inside(w, *item)) is None:
                yield item
            else:
                pending += reversed(inner)


def _inside(w: World, unit: Unit, expr: Expr) -> list[tuple[Unit, Expr]] | None:
    match expr:
        case x.Local(slot):
            return [(unit, unit.slots[slot])]
        case x.Union(parts) | x.Tuple(parts) | x.Typed(x.Standard("list" | "set" | "tuple"), parts):
            return [(unit, part) for part in parts if part != x.ANYTHING]
        case x.Spread(operand) | x.Element(operand):
            return [(unit, operand)]
        case x.Call(x.Member(left, "__add__"), (right,)) if not _is_string(w, unit, left):
            return [(unit, left), (unit, right)]
        case x.IfDefined(_, _, otherwise):
            return [(unit, otherwise)]
        case x.Name() | x.Member() | x.Defined():
            named = [each.symbol for each in scopes.named(w, unit, expr, scopes.Want.VALUE) if type(each) is Ref]
            variables = [each for each in named if each.kind in DATA_KINDS]
            return [(each.unit, each.definition.value) for each in variables if each.definition.value] or None
    return None


def _is_string(w: World, unit: Unit, expr: Expr) -> bool:
    return any(type(each) is Instance and each.cls.name == "str" for each in evaluation.evaluate(w, unit, expr))


def strings_in(w: World, unit: Unit, expr: Expr | None) -> list[str]:
    """Returns the whole strings among `items_in`."""
    texts = [item.text for _, item in items_in(w, unit, expr) if x.is_literal(item, "str")]
    return [text for text in texts if text and HOLE not in text]


def as_type(written: Expr) -> Expr:
    """Returns the type that a value such as `list[Item]` stands for."""
    if type(written) is x.Index and not isinstance(written.key, int):
        return x.Typed(written.owner, (as_type(written.key),))
    return x.Typed(written, ())
