"""What the generic methods of a JVM library return. A model lists them in a table, by their whole names."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeAlias

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.files import HOLE
from callsite.resolve import scopes, standard_names
from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Instance, Outside, Ref, Values

Result: TypeAlias = Callable[[Outside, Arguments], Values | None]
MAX_REMEMBERED_CALLEES = 10_000
MAX_CONSTANT_DEPTH = 8


class TabledResults(Hooks):
    def __init__(self, results: Mapping[str, Result]) -> None:
        """`results` has, for a pattern of methods, what they return."""

        @lru_cache(MAX_REMEMBERED_CALLEES)
        def result_of(callee: str) -> Result | None:
            return next((result for pattern, result in results.items() if re.fullmatch(pattern, callee)), None)

        self._result_of = result_of

    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        result = self._result_of(called.name)
        return (result(called, arguments) or None) if result else None


def constant_text(w: World, unit: Unit, expr: x.Expr, depth: int = MAX_CONSTANT_DEPTH) -> str:
    """Returns the string that an annotation is given, with a `HOLE` for each part that is not known."""
    if type(expr) is x.Literal and expr.text is not None:
        return expr.text
    if type(expr) is x.Written and type(expr.form) is x.Tuple and depth:
        return "".join(constant_text(w, unit, part, depth - 1) for part in expr.form.items)
    if isinstance(expr, x.Name | x.Member) and depth:
        match scopes.named(w, unit, expr, x.Want.VALUE):
            case (Ref(symbol=constant),) if constant.kind in DATA_KINDS and constant.definition.value:
                w.unit(constant.unit.path)  # only the lookup of a whole file depends on the text of its strings
                return constant_text(w, constant.unit, constant.definition.value, depth - 1)
    return HOLE


def type_argument(called: Outside, arguments: Arguments) -> Values | None:
    """Gives the `T` of the receiver's `Type<T, ...>`."""
    return called.arguments[0] if called.arguments else None


def first_argument(called: Outside, arguments: Arguments) -> Values | None:
    return arguments[0] if arguments.exprs else None


def class_argument(called: Outside, arguments: Arguments) -> Values | None:
    """Gives the `T` of the last argument that is a `Class<T>`."""
    for position in reversed(range(len(arguments.exprs))):
        if named := classes_named(arguments[position]):
            return named
    return None


def classes_named(values: Values) -> Values:
    """Returns an instance of each class that these class literals stand for."""
    literals = [each for each in values if type(each) is Instance and each.cls.unit.is_stub and each.arguments]
    return tuple(named for each in literals if each.cls.name in ("Class", "KClass") for named in each.arguments[0])


def holding(class_name: str, held: Result) -> Result:
    """Gives a `class_name<T>`, where `held` gives the `T`."""

    def result(called: Outside, arguments: Arguments) -> Values | None:
        values = held(called, arguments)
        return generic(arguments.w, arguments.unit, class_name, values) if values else None

    return result


def generic(w: World, unit: Unit, class_name: str, held: Values) -> Values:
    """Returns an instance of a standard class or of a library's, with one type argument."""
    if (cls := standard_names.class_named(w, unit, class_name)) is not None:
        return (Instance(cls, (held,)),)
    return (Outside(class_name, is_instance=True, carries=True, is_declared=True, arguments=(held,)),)
