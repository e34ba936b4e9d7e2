"""What Laravel knows by its place: the classes that need no base, and the constants of the files that start it."""

from __future__ import annotations

import re

from callsite.facts.definitions import Kind
from callsite.models.laravel import classes, events
from callsite.models.laravel.paths import STARTUP_FILES
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World

_CALLED = {
    "Middleware": ("middleware", "handle|terminate"),
    "Policies": ("a policy", r"(?!__)\w+"),
    "Listeners": ("a listener", r"handle\w*|__invoke|subscribe|failed|shouldQueue"),
    "Observers": ("an observer", events.OBSERVED),
    "Jobs": ("a job", "handle|__invoke|failed|middleware"),
}
_FOLDER = re.compile(rf"(?:^|/)({'|'.join(_CALLED)})/")


def _is_application(w: World, unit: Unit) -> bool:
    """Other frameworks have folders of these names too."""
    marks = ("artisan", "bootstrap/app.php")
    return any(w.is_file(f"{root}/{mark}".lstrip("/")) for root in classes.folders_above(unit) for mark in marks)


def add_startup_constants(rows: ModelRows) -> None:
    """A constant that is defined as the application starts, such as `LARAVEL_START`, is there for libraries to read."""
    if re.fullmatch(STARTUP_FILES, rows.unit.path) and _is_application(rows.w, rows.unit):
        for placement in rows.body.placements:
            symbol = rows.unit.symbol(placement.definition)
            if symbol.kind == Kind.VARIABLE and symbol.name.isupper():
                rows.used_by_convention(symbol, placement, "is a constant that Laravel and its packages may read")


def add_conventions(rows: ModelRows) -> None:
    w, unit = rows.w, rows.unit
    if not (folder := _FOLDER.search(unit.path)) or not _is_application(w, unit):
        return
    role, names = _CALLED[folder[1]]
    for placement in rows.body.placements:
        if (cls := unit.symbol(placement.definition)).is_class:
            called = classes.public_methods(w, cls, names)
            for method in called:
                rows.used_by_convention(method, placement, f"is a method that Laravel calls by name on {role}")
            if folder[1] == "Policies":
                rows.used_by_convention(cls, placement, "is a policy, which Laravel finds by its model's name")
            elif folder[1] == "Listeners" and called:
                rows.used_by_convention(cls, placement, "is a listener, which Laravel discovers", by_name=False)
                for method in classes.public_methods(w, cls, r"handle\w*|__invoke"):
                    events.add_typed_listener(rows, method)
