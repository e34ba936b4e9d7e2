"""Reads strings, arrays and chains of calls as they are written. Laravel is configured with these."""

from __future__ import annotations

from callsite.facts import expressions as x
from callsite.facts.definitions import DATA_KINDS
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.languages.php.keyed_arrays import entries_in, key_of
from callsite.models.written import argument as given_argument
from callsite.resolve import scopes
from callsite.resolve.receivers import MAX_LOCAL_HOPS
from callsite.resolve.units import Unit, World
from callsite.resolve.values import Ref

MAX_DEPTH = 8


def held(unit: Unit, expr: Expr) -> Expr:
    """Returns what a local holds. An array that only may be a callable is taken as the array."""
    for _ in range(MAX_LOCAL_HOPS):
        if type(expr) is x.Local:
            expr = unit.slots[expr.slot]
        elif type(expr) is x.IfDefined:
            expr = expr.otherwise
        elif type(expr) is x.Union and expr.options and all(_is_unchanged(unit, each) for each in expr.options[1:]):
            expr = expr.options[0]
        else:
            break
    return expr


def _is_unchanged(unit: Unit, option: Expr) -> bool:
    """Whether an option of a variable's value is only the doubt that some function may assign it."""
    option = unit.slots[option.slot] if type(option) is x.Local else option
    doubts = option.options if type(option) is x.Union else (option,)
    return all(type(each) is x.IfDefined and each.otherwise == x.NOTHING for each in doubts)


def argument(call: x.Invocation, position: int, keyword: str = "") -> Expr:
    """Returns `NOTHING` for one that is not given."""
    return given_argument(call, position, keyword) or x.NOTHING


def text(w: World, unit: Unit, expr: Expr, depth: int = MAX_DEPTH) -> str:
    """Returns a string, with a `HOLE` for each part that is not known."""
    expr = held(unit, expr)
    if type(expr) is x.Literal:
        return (expr.text or "").replace("\\\\", "\\")
    if type(expr) is x.Written and type(expr.form) is x.Tuple and depth:
        return "".join(text(w, unit, part, depth - 1) for part in expr.form.items)
    if isinstance(expr, x.Member | x.Name) and expr.name.isupper() and depth:
        match scopes.named(w, unit, expr, x.Want.VALUE):
            case (Ref(symbol=constant),) if constant.kind in DATA_KINDS and constant.definition.value:
                w.unit(constant.unit.path)  # only the lookup of a whole file depends on the text of its strings
                return text(w, constant.unit, constant.definition.value, depth - 1)
    return "" if expr == x.NOTHING else HOLE


def with_key(unit: Unit, string: Expr, element: Expr, key: Expr, depth: int = MAX_DEPTH) -> Expr:
    """Returns a string as it is in one turn of a loop over an array, in which `key` goes with `element`."""
    written = held(unit, string)
    if type(written) is not x.Written or type(written.form) is not x.Tuple or not depth:
        return string
    parts = written.form.items
    if len(parts) == 1 and written == key_of(parts[0]) and held(unit, parts[0]) is element:
        return key
    return x.Written(written.value, x.Tuple(tuple(with_key(unit, each, element, key, depth - 1) for each in parts)))


def _contents(array: Expr) -> tuple[Expr, ...] | None:
    if type(array) is x.Tuple:
        return array.items
    if x.is_standard(array, "array") and array.arguments:
        inside = array.arguments[-1]
        return inside.options if type(inside) is x.Union else (inside,)
    return None


def items(unit: Unit, expr: Expr) -> list[Expr]:
    """Returns the values of an array. Anything else is its own only item."""
    contents = _contents(held(unit, expr))
    if contents is None:
        return [] if expr == x.NOTHING else [expr]
    return [each for each in contents if entries_in(each) is None]


def entries(unit: Unit, expr: Expr) -> list[tuple[Expr, Expr]]:
    """Returns the keys of an array, each with its value."""
    return next(filter(None, map(entries_in, _contents(held(unit, expr)) or ())), [])


def options(w: World, unit: Unit, expr: Expr) -> dict[str, Expr]:
    return {text(w, unit, key): value for key, value in entries(unit, expr)}


def texts(w: World, unit: Unit, exprs: tuple[Expr, ...]) -> list[str]:
    """Returns the strings that are given one by one, or in arrays."""
    return [text(w, unit, item) for expr in exprs for item in items(unit, expr)]


def chain(unit: Unit, call: Expr) -> tuple[Expr, list[tuple[str, x.Call]]]:
    """Returns what a chain of methods starts from, and its calls in order, each after its method's name."""
    links: list[tuple[str, x.Call]] = []
    while type(call) is x.Call and type(call.callee) is x.Member and len(links) < MAX_DEPTH * MAX_DEPTH:
        links.append((call.callee.name, call))
        call = held(unit, call.callee.owner)
    return call, links[::-1]
