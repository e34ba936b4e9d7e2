"""The middleware that a route names: by its class, or by an alias or a group of the application's."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.expressions import Expr
from callsite.facts.files import HOLE, Site
from callsite.models.laravel import arrays, classes
from callsite.resolve import summaries
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, Unit, World

CONFIGURERS = re.compile(r"Illuminate\.Foundation\.Configuration\.Middleware\.(alias|group|\w+ToGroup|web|api)")
_BOOTSTRAP = "bootstrap/app.php"
_KERNEL = "App\\Http\\Kernel"
_TABLES = ("middlewareGroups", "middlewareAliases", "routeMiddleware")


class Stack(NamedTuple):
    """What a route and the groups around it give to `middleware` and to `withoutMiddleware`."""

    added: tuple[Expr, ...] = ()
    excluded: tuple[Expr, ...] = ()

    def after(self, w: World, unit: Unit, links: list[tuple[str, x.Call]]) -> Stack:
        """Adds what a chain of calls on the router says."""
        added, excluded = self
        for name, call in links:
            if name == "group":
                added += (arrays.options(w, unit, arrays.argument(call, 0)).get("middleware", x.NOTHING),)
            elif name == "middleware":
                added += call.arguments
            elif name == "withoutMiddleware":
                excluded += call.arguments
        return Stack(added, excluded)

    def handlers(self, w: World, unit: Unit) -> list[Symbol]:
        """It reads summaries, so it can be asked only once all files are resolved."""
        added, excluded = ([each for given in part for each in _handlers(w, unit, given)] for part in self)
        return [each for each in dict.fromkeys(added) if each not in excluded]


def add_configuration(rows: ModelRows, site: Site, call: x.Invocation) -> None:
    """Records the classes of the aliases and groups that `bootstrap/app.php` declares."""
    w, unit, first = rows.w, rows.unit, arrays.argument(call, 0, "append")
    if site.name == "alias":
        named = list(arrays.options(w, unit, first).items())
    elif site.name in ("web", "api"):
        named = [(site.name, first), (site.name, arrays.argument(call, 1, "prepend"))]
    else:
        named = [(arrays.text(w, unit, first), arrays.argument(call, 1, "middleware"))]
    for name, given in named:
        for handler in _of_classes(w, unit, given):
            rows.subscribe(_channel(unit, name), handler)


def _channel(bootstrap: Unit, name: str) -> str:
    return f"laravel middleware {bootstrap.path} {name}"


def _of_classes(w: World, unit: Unit, given: Expr) -> list[Symbol]:
    return [each for cls in classes.classes_in(w, unit, given) for each in classes.handlers(w, cls)]


def _handlers(w: World, unit: Unit, given: Expr, seen: frozenset[str] = frozenset()) -> list[Symbol]:
    """Returns the methods that run for one middleware or an array of them. `seen` has the groups that hold it."""
    found = _of_classes(w, unit, given)
    for text in arrays.texts(w, unit, (given,)):
        if (name := text.partition(":")[0]) not in seen and HOLE not in name:
            found += _in_kernel(w, unit, name, seen | {name}) or _in_bootstrap(w, unit, name)
    return found


def _in_kernel(w: World, unit: Unit, name: str, seen: frozenset[str]) -> list[Symbol]:
    for kernel in classes.named(w, unit, _KERNEL):
        for own_unit, table in (classes.setting(w, kernel, each) for each in _TABLES):
            if (listed := arrays.options(w, own_unit, table).get(name)) is not None:
                return _handlers(w, own_unit, listed, seen)
    return []


def _in_bootstrap(w: World, unit: Unit, name: str) -> list[Symbol]:
    for root in classes.folders_above(unit):
        if (bootstrap := w.unit(posixpath.join(root, _BOOTSTRAP))) is not None:
            addresses = w.summarised(_channel(bootstrap, name))
            return [found for each in addresses if (found := summaries.at_address(w, each)) is not None]
    return []
