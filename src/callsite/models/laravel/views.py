"""Blade's views, and the calls, directives and tags that render one by its name."""

from __future__ import annotations

import posixpath
import re

from callsite.facts import expressions as x
from callsite.facts.files import HOLE, Site
from callsite.models import inflection
from callsite.models.laravel import arrays, classes
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World
from callsite.schema.vocabulary import RelationKind, Resolution

RENDERS = re.compile(
    r"view|(.*\.)?View\.(make|first)|Illuminate\.[\w.]*\.(view|markdown|Mailables\.Content|View\.Factory\.make)"
    r"|Route\.view|Blade\.(include\w*|extends|each|component|x)"
)
_VIEW_COMES_SECOND = re.compile(r".*(Route\w*\.view|include(When|Unless))")


def add_rendering(rows: ModelRows, site: Site, call: x.Invocation, callee: str) -> None:
    position = int(_VIEW_COMES_SECOND.fullmatch(callee) is not None)
    given = arrays.argument(call, position, "view"), *(arrays.argument(call, 99, key) for key in ("markdown", "text"))
    for name in arrays.texts(rows.w, rows.unit, given):
        if HOLE not in name and "::" not in name:
            if callee == "Blade.x":
                _add_component(rows, site, name)
            else:
                _add_view(rows, site, name)


def named(w: World, unit: Unit, *names: str) -> list[Symbol]:
    """Returns the file of a view. The nearest `resources/views` that has one of the names is the application's."""
    for root in classes.folders_above(unit):
        for file_name in (f"{name.replace('.', '/')}{suffix}" for name in names for suffix in (".blade.php", ".php")):
            if (view := w.unit(posixpath.join(root, "resources/views", file_name))) is not None:
                return [view.symbol(0)]
    return []


def _add_view(rows: ModelRows, site: Site, *names: str) -> None:
    for view in named(rows.w, rows.unit, *names):
        source, span = rows.unit.symbol(site.enclosing).id, rows.out.span(site)
        rows.out.relate(RelationKind.CALLS, source, view, site.name, span, Resolution.OVERLOAD)


def _add_component(rows: ModelRows, site: Site, tag: str) -> None:
    parts = tag.split(".")
    name = "\\".join(("App\\View\\Components", *map(inflection.studly, parts)))
    found = classes.named(rows.w, rows.unit, name, f"{name}\\{inflection.studly(parts[-1])}")
    for cls in found:
        rows.used_by_convention(cls, site, f"is the Blade component <x-{tag}>")
        rows.runs(site, cls)
        for method in classes.methods(rows.w, cls, "__construct", "shouldRender", "render"):
            rows.runs(site, method)
    if not found:
        _add_view(rows, site, *(f"components.{tag}{end}" for end in ("", ".index", f".{parts[-1]}")))
