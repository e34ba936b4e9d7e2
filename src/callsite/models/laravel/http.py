"""What Laravel does around a controller's action: it validates the request, knows the user, and renders resources."""

from __future__ import annotations

import re

from callsite.facts import expressions as x
from callsite.facts.files import Site, Use
from callsite.models.laravel import bases, classes
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import PERHAPS_OURS, UNKNOWN, Instance, Outside, Values

GIVES_USER = re.compile(r"(Illuminate\.[\w.]*(Request|Auth|Guard)|Auth)\.user")
_FORM_REQUEST = r"Illuminate\.Foundation\.Http\.FormRequest"
_VALIDATION = (
    "prepareForValidation", "authorize", "rules", "messages", "attributes", "withValidator", "after",
    "passedValidation",
)  # fmt: skip
_JSON_RESOURCE = "Illuminate.Http.Resources.Json.JsonResource"
_RESOURCE = r"Illuminate\.Http\.Resources\.Json\.\w+"


def user(w: World, unit: Unit) -> Values:
    """A guard may be set up with another class than the usual one."""
    return (*map(Instance, classes.named(w, unit, "App\\Models\\User", "App\\User")), UNKNOWN)


def passed_on(w: World, cls: Symbol, name: str) -> Values | None:
    """A resource passes the members that it lacks on to what it wraps, which may be anything."""
    is_ours_too = classes.derives_from(w, cls, _RESOURCE) and not re.fullmatch(bases.OF_RESOURCES, name)
    return (Outside(f"{_JSON_RESOURCE}.{name}"), PERHAPS_OURS) if is_ours_too else None


def add_actions(rows: ModelRows) -> None:
    """Adds what runs for the form requests that a file's methods take, and for the resources that they make."""
    w, unit = rows.w, rows.unit
    declared = {each.definition: each.parameter_starts for each in rows.body.placements if each.parameter_starts}
    for site in rows.body.sites:
        w.memo.spent = 0
        if site.use == Use.TYPE and site.enclosing in declared and site.end <= declared[site.enclosing][-1]:
            for cls in classes.classes_among(evaluation.evaluate(w, unit, site.expr)):
                _run(rows, site, cls, _FORM_REQUEST, _VALIDATION)
        elif type(site.expr) is x.New:
            add_resource(rows, site, site.expr.callee)


def add_resource(rows: ModelRows, site: Site, named: x.Expr) -> None:
    for cls in classes.classes_in(rows.w, rows.unit, named):
        _run(rows, site, cls, _RESOURCE, ("toArray", "with"))


def _run(rows: ModelRows, site: Site, cls: Symbol, base: str, names: tuple[str, ...]) -> None:
    if classes.derives_from(rows.w, cls, base):
        for method in classes.methods(rows.w, cls, *names):
            rows.runs(site, method)
