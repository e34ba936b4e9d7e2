"""What Django reads from a URL configuration by name, and what it calls on a converter."""

from __future__ import annotations

from callsite.facts.expressions import Invocation
from callsite.facts.files import Placement, Site
from callsite.models import python_names as names
from callsite.models.written import argument
from callsite.resolve import evaluation
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit
from callsite.resolve.values import Values

_HANDLERS = ("handler400", "handler403", "handler404", "handler500")
_READ = ("urlpatterns", "app_name", *_HANDLERS)


def add_urlconfs(rows: ModelRows, modules: Values, at: Site | Placement) -> None:
    for unit in names.units_of(rows.w, modules):
        _add_urlconf(rows, unit, at)


def _add_urlconf(rows: ModelRows, unit: Unit, at: Site | Placement) -> None:
    for name in _READ:
        for symbol in rows.w.own_members(unit.symbol(0), name):
            rows.used_by_convention(symbol, at, "is read by Django from a URL configuration")


def add_own_urlconf(rows: ModelRows) -> None:
    """Adds the rows of a file, if it has the names of a URL configuration. An error's view may be a dotted path."""
    for symbol, placement in names.top_level(rows):
        if symbol.name in _READ:
            rows.used_by_convention(symbol, placement, "is read by Django from a URL configuration")
        if symbol.name in _HANDLERS:
            for dotted in names.texts(rows.w, rows.unit, symbol.definition.value):
                for start in rows.starts_of(dotted, placement):
                    names.refer_to_path(rows, placement.definition, dotted, start)


def add_included(rows: ModelRows, site: Site, call: Invocation) -> None:
    w, unit, given = rows.w, rows.unit, argument(call, 0, "arg")
    for item in list(names.items(unit, given))[:1]:
        add_urlconfs(rows, evaluation.evaluate(w, unit, item), site)
        for dotted in names.texts(w, unit, item):
            add_urlconfs(rows, names.imported(w, unit, dotted), site)


def add_converter(rows: ModelRows, site: Site, call: Invocation) -> None:
    given = argument(call, 0, "converter")
    for cls in names.classes(evaluation.evaluate(rows.w, rows.unit, given)) if given else ():
        for method in names.methods(rows.w, cls, "to_python|to_url"):
            rows.used_by_convention(method, site, "is called by Django on a path converter")
