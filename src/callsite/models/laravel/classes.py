"""Finds the project's classes and methods that Laravel is given, or that it looks for by name."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.definitions import Flag
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import Body
from callsite.models.laravel import arrays
from callsite.resolve import evaluation, hierarchy, members, modelled, namespaces
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Class, Instance, Outside, Ref, Values, project_symbols

FRAMEWORK = "laravel"


def object_of(name: str, *arguments: Values) -> Outside:
    """Returns an object of one of Laravel's classes, or of a subclass that the project gives it."""
    return Outside(name, is_instance=True, is_declared=True, arguments=arguments)


def derives_from(w: World, cls: Symbol, pattern: str) -> bool:
    return any(re.fullmatch(pattern, base.name) for base in modelled.outside_bases(w, cls))


def classes_among(values: Values) -> list[Symbol]:
    """Returns the project's classes that these are, or are instances of."""
    instances = (each.instance if type(each) is Class else each for each in values)
    return [each.cls for each in instances if type(each) is Instance and not each.cls.unit.is_stub]


def classes_in(w: World, unit: Unit, expr: Expr) -> list[Symbol]:
    """Returns the classes that an argument names, with `::class`, in a string or by an instance, or in an array."""
    found = []
    for item in arrays.items(unit, expr):
        if type(arrays.held(unit, item)) is x.Literal:
            found += named(w, unit, arrays.text(w, unit, item))
        else:
            found += classes_among(evaluation.evaluate(w, unit, item))
    return found


def named(w: World, unit: Unit, *full_names: str) -> list[Symbol]:
    """Returns the class of the first of these names that the project has."""
    for full_name in full_names:
        namespace, _, name = full_name.strip("\\").rpartition("\\")
        found = namespaces.published(w, unit, namespace, name, Want.TYPE)
        if classes := [each.symbol for each in found if type(each) is Ref and each.symbol.is_class]:
            return classes
    return []


def declared_in(unit: Unit, body: Body) -> list[Symbol]:
    return [symbol for each in body.placements if (symbol := unit.symbol(each.definition)).is_class]


def methods(w: World, cls: Symbol, *names: str) -> list[Symbol]:
    """Returns the methods of these names that a class has or inherits from the project."""
    found = (each for name in names for each in members.declared(w, cls, name, Want.CALLEE, False))
    return project_symbols(found)


def handlers(w: World, cls: Symbol) -> list[Symbol]:
    """Returns the method that runs a job, a command or a middleware."""
    return methods(w, cls, "handle") or methods(w, cls, "__invoke")


def public_methods(w: World, cls: Symbol, pattern: str = r"(?!__)\w+") -> list[Symbol]:
    """Returns those with names that fit. The facts do not tell a protected method from a public one."""
    line = [each.cls for each in hierarchy.ancestors(w, cls) if type(each) is Instance]
    names = dict.fromkeys(name for each in line for name in w.member_names(each) if re.fullmatch(pattern, name))
    return [method for method in methods(w, cls, *names) if not method.flags & Flag.PRIVATE]


def setting(w: World, cls: Symbol, name: str, want: int = Want.VALUE) -> tuple[Unit, Expr]:
    """Returns what a class's property is set to, or what its method returns, with the file that says so."""
    for found in members.declared(w, cls, name, want, False):
        if type(found) is Ref and found.symbol.definition.value is not None:
            w.unit(found.symbol.unit.path)  # only the lookup of a whole file depends on the text of its strings
            return found.symbol.unit, found.symbol.definition.value
    return cls.unit, x.NOTHING


def folders_above(unit: Unit) -> list[str]:
    """Returns the folders that may be the root of a file's application, the nearest first."""
    parts = unit.folder.split("/") if unit.folder else []
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
