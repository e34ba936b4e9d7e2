"""`@SelectProvider` and its kin, which name the method that builds a statement's text."""

from __future__ import annotations

from callsite.facts.definitions import Flag
from callsite.facts.expressions import Invocation, Want
from callsite.facts.files import HOLE, Site
from callsite.models.java_types import classes_named, constant_text
from callsite.resolve import evaluation, hierarchy, members
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, is_ours, project_symbols

ANNOTATIONS = (".SelectProvider", ".InsertProvider", ".UpdateProvider", ".DeleteProvider")
_DEFAULT_METHOD = "provideSql"


def add_provider(rows: ModelRows, site: Site, annotation: Invocation) -> None:
    w, unit = rows.w, rows.unit
    by_keyword = dict(zip(reversed(annotation.keywords), reversed(annotation.arguments), strict=False))
    name = constant_text(w, unit, by_keyword["method"]) if "method" in by_keyword else ""
    for argument in annotation.arguments:
        for provider in classes_named(evaluation.evaluate(w, unit, argument)):
            if type(provider) is Instance and is_ours(provider):
                _add_methods(rows, site, provider.cls, name)


def _add_methods(rows: ModelRows, site: Site, provider: Symbol, name: str) -> None:
    """With no name, a provider may resolve the method itself, which is by default the statement's namesake."""
    w, statement = rows.w, rows.unit.symbol(site.enclosing)
    if HOLE in name or (not name and _methods(w, provider, "resolveMethod")):
        line = [each.cls for each in hierarchy.ancestors(w, provider) if type(each) is Instance and is_ours(each)]
        found = [each for cls in line for each in w.all_own_members(cls) if each.is_function]
    else:
        found = _methods(w, provider, *([name] if name else [statement.name, _DEFAULT_METHOD]))
    starts = rows.starts_of(name, site) if found else []
    for start in starts:
        rows.refer(site.enclosing, found, name, start)
    for method in (each for each in found if not each.flags & (Flag.PRIVATE | Flag.CONSTRUCTOR)):
        rows.runs(site, method)
        if not starts:
            rows.used_by_convention(method, site, f"may build the statement of {statement.name}")
        if not name and method.name == statement.name:
            rows.reads_name(statement, site, f"gives its name to the method of {provider.name} that builds its text")


def _methods(w: World, provider: Symbol, *names: str) -> list[Symbol]:
    found = (
        each for name in names for each in members.of_values(w, provider.unit, (Instance(provider),), name, Want.CALLEE)
    )
    return project_symbols(found)
