"""Variables whose type is fixed, in languages where an assignment can change only which function a call runs."""

from __future__ import annotations

from callsite.facts.expressions import ClassOf, Defined, Expr, First, Local, Member, Name, Tuple, Typed, Union, union

_MAY_NAME_FUNCTIONS = frozenset({Name, First, Member, Local, Defined, Union})


def may_name_a_function(value: Expr) -> bool:
    if type(value) is Tuple:
        return any(map(may_name_a_function, value.items))
    return type(value) in _MAY_NAME_FUNCTIONS


def another(value: Expr) -> Expr:
    """Any value of the same type. An instance stays what it is, and a function becomes unknown."""
    return Typed(ClassOf(value), ())


def or_another(value: Expr) -> Expr:
    """The value, or any other of its type."""
    if not may_name_a_function(value):
        return value
    if type(value) is Tuple:
        return Tuple(tuple(map(or_another, value.items)))
    return union([value, another(value)])
