"""What Python's frameworks do with names: import a dotted path, read a class's attribute, and call its methods."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import Placement, Site
from callsite.facts.locating import InFile
from callsite.models.written import strings_in
from callsite.resolve import evaluation, hierarchy, members, modules, scopes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Module, Outside, Ref, Super, Values, project_symbols

MAX_STEPS = 8
"""How many locals and containers are followed to the expressions behind them."""


def items(unit: Unit, expr: Expr | None, steps: int = MAX_STEPS) -> Iterator[Expr]:
    """Yields the expression, or else what it holds if it is a list, a tuple or a choice."""
    inner: tuple[Expr, ...]
    if type(expr) is x.Local:
        inner = (unit.slots[expr.slot],)
    elif type(expr) is x.Union:
        inner = expr.options
    elif type(expr) is x.Tuple:
        inner = expr.items
    elif type(expr) is x.Typed and type(expr.name) is x.Standard:
        inner = expr.arguments[-1:]
    else:
        yield from () if expr is None or type(expr) is x.Unknown else (expr,)
        return
    for each in inner if steps else ():
        yield from items(unit, each, steps - 1)


def texts(w: World, unit: Unit, expr: Expr | None) -> Iterator[str]:
    """Yields the strings that an expression is or holds, as they are written there or in a constant."""
    return iter(strings_in(w, unit, expr))


def classes(values: Values) -> list[Symbol]:
    """Returns the project's classes that these values are, or are instances of."""
    instances = [each.instance if type(each) is Class or type(each) is Super else each for each in values]
    return [each.cls for each in instances if type(each) is Instance and each.cls.is_in_graph]


def units_of(w: World, values: Values) -> list[Unit]:
    """Returns the project's modules among these values."""
    paths = [each.location.path for each in values if type(each) is Module and type(each.location) is InFile]
    return list(filter(None, map(w.unit, paths)))


def receivers(w: World, unit: Unit, call: x.Invocation) -> list[Symbol]:
    """Returns the project's classes on which a method is called."""
    return classes(evaluation.evaluate(w, unit, call.callee.owner)) if type(call.callee) is x.Member else []


def lineage(w: World, cls: Symbol) -> list[Symbol]:
    """Returns a class and its ancestors in the project, in the order of lookup."""
    return classes(hierarchy.ancestors(w, cls))


def attribute(w: World, cls: Symbol, name: str) -> list[Symbol]:
    """Returns what a class has or inherits from the project under a name."""
    return project_symbols(members.declared(w, cls, name, Want.ANY, False))


def instances_in(w: World, cls: Symbol, name: str) -> Values:
    """Returns an instance of each class that an attribute such as `form_class` holds."""
    held = evaluation.member_values(w, cls.unit, (Instance(cls),), name) if attribute(w, cls, name) else ()
    return evaluation.instances(w, held, ())


def methods(w: World, cls: Symbol, pattern: str) -> list[Symbol]:
    """Returns the methods that a class has or inherits from the project, of those whose names fit a pattern."""
    names = dict.fromkeys(name for each in lineage(w, cls) for name in w.member_names(each))
    found = [each for name in names if re.fullmatch(pattern, name) for each in attribute(w, cls, name)]
    return [each for each in found if each.is_function]


def run_methods(rows: ModelRows, site: Site, call: x.Invocation, pattern: str) -> None:
    """Says that a call of a framework's method runs those of its receiver whose names fit a pattern."""
    for cls in receivers(rows.w, rows.unit, call):
        for method in methods(rows.w, cls, pattern):
            rows.runs(site, method)


def decorator_calls(w: World, symbol: Symbol) -> Iterator[tuple[str, x.Call | None]]:
    """Yields the outside name of each of a symbol's decorators, and the call that gives it arguments, if any does."""
    for decorator in symbol.definition.decorators:
        yield from applied(w, symbol.unit, decorator)


def applied(w: World, unit: Unit, decorator: Expr) -> Iterator[tuple[str, x.Call | None]]:
    for written in items(unit, decorator):
        call = written if type(written) is x.Call else None
        for named in scopes.named(w, unit, call.callee if call else written, Want.CALLEE):
            if type(named) is Outside:
                yield named.name, call


def imported(w: World, unit: Unit, dotted: str) -> Values:
    """Returns what a path such as `shop.views.home` names in the project: a module, or a definition in one."""
    first, *rest = dotted.split(".")
    if not all(part.isidentifier() or part.replace("_", "").isalnum() for part in (first, *rest)):
        return ()
    found = modules.module(w, unit, first)
    for name in rest:
        owners = tuple(each for each in found if type(each) is Module)
        found = members.of_values(w, unit, owners, name, Want.ANY) if owners else ()
    return tuple(each for each in found if type(each) is Module or type(each) is Ref)


def refer_to_path(rows: ModelRows, source: int, dotted: str, start: int) -> list[Symbol]:
    """Makes the last word of a dotted path in a string a reference, if it names a symbol. Returns those symbols."""
    module, _, name = dotted.rpartition(".")
    found = project_symbols(imported(rows.w, rows.unit, dotted)) if module else []
    if found := [each for each in found if each.name == name]:
        rows.refer(source, found, name, start + len(module) + 1)
    return found


def module_path(w: World, unit: Unit) -> str:
    """Returns the dotted name of a module, from the outermost package that holds it."""
    parts = [posixpath.splitext(posixpath.basename(unit.path))[0]]
    folder = unit.folder
    while folder and (w.is_file(f"{folder}/__init__.py") or _is_in_package(w, folder)):
        folder, name = posixpath.split(folder)
        parts.insert(0, name)
    return ".".join(parts).removesuffix(".__init__")


def _is_in_package(w: World, folder: str) -> bool:
    """A folder needs no `__init__.py` to be a part of the package above it."""
    return "/" in folder and w.is_file(f"{posixpath.dirname(folder)}/__init__.py")


def top_level(rows: ModelRows) -> list[tuple[Symbol, Placement]]:
    placed = [(rows.unit.symbol(each.definition), each) for each in rows.body.placements]
    return [(symbol, placement) for symbol, placement in placed if symbol.definition.parent == 0]
