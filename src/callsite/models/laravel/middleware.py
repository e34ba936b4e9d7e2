"""The middleware that a route names: by its class, or by an alias or a group of the application's HTTP kernel."""

from __future__ import annotations

from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE
from callsite.models.laravel import arrays, classes
from callsite.resolve.units import Symbol, Unit, World

_KERNEL = "App\\Http\\Kernel"
_TABLES = ("middlewareGroups", "middlewareAliases", "routeMiddleware")


def handlers(w: World, unit: Unit, given: Expr, seen: frozenset[str] = frozenset()) -> list[Symbol]:
    """Returns the methods that run for one middleware or an array of them. `seen` has the groups that hold it."""
    found = [each for cls in classes.classes_in(w, unit, given) for each in classes.handlers(w, cls)]
    for text in arrays.texts(w, unit, (given,)):
        if (name := text.partition(":")[0]) not in seen and HOLE not in name:
            found += _named(w, unit, name, seen | {name})
    return found


def _named(w: World, unit: Unit, name: str, seen: frozenset[str]) -> list[Symbol]:
    for kernel in classes.named(w, unit, _KERNEL):
        for own_unit, table in (classes.setting(w, kernel, each) for each in _TABLES):
            if (listed := arrays.options(w, own_unit, table).get(name)) is not None:
                return handlers(w, own_unit, listed, seen)
    return []
