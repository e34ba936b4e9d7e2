"""The orders in which a class's ancestors are searched, given the line of ancestors of each of its bases."""

from __future__ import annotations

from typing import assert_never

from callsite.facts.definitions import Kind
from callsite.facts.language import BaseOrder
from callsite.resolve.values import Instance, Value, identity


def merged(lines: list[list[Value]], order: BaseOrder) -> list[Value]:
    """One line for all. It may hold an ancestor more than once."""
    match order:
        case BaseOrder.CLASSES_FIRST:
            return sorted((value for line in lines for value in line), key=_is_interface)
        case BaseOrder.LINEARIZED:
            return _c3(lines)
        case BaseOrder.BREADTH_FIRST:
            return [line[depth] for depth in range(max(map(len, lines))) for line in lines if depth < len(line)]
        case _:
            assert_never(order)


def _is_interface(value: Value) -> bool:
    return type(value) is Instance and value.cls.kind == Kind.INTERFACE


def _c3(lines: list[list[Value]]) -> list[Value]:
    """Takes the first head that is in no line's tail, or the very first where the lines contradict each other."""
    order: list[Value] = []
    remaining = [{identity(value): value for value in line} for line in lines]
    while remaining := [line for line in remaining if line]:
        heads = [next(iter(line)) for line in remaining]
        free = (at for at, head in enumerate(heads) if sum(head in line for line in remaining) == heads.count(head))
        chosen = next(free, 0)
        order.append(remaining[chosen][heads[chosen]])
        for line in remaining:
            line.pop(heads[chosen], None)
    return order
