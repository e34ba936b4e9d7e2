"""The routes of `RouterFunctions` and of Kotlin's `router { }`. A nesting call gives its path to those in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from callsite.facts import expressions as x
from callsite.facts.files import HOLE, Site
from callsite.models.patterns import ANY_METHOD
from callsite.models.routes import Route, TracedFile
from callsite.models.spring.settings import context_path
from callsite.resolve import evaluation, members
from callsite.resolve.exposure_sites import alternatives
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import Ref, is_ours

_VERBS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"})
_ROUTES = frozenset({"route", "andRoute"})
_NESTS = frozenset({"path", "nest", "andNest"})
MAX_DEPTH = 8
MAX_ROUTES = 16
"""For one handler."""


class _Predicate(NamedTuple):
    """What a request must have."""

    path: str = ""
    method: str = ANY_METHOD

    def joined(self, inner: _Predicate) -> _Predicate:
        path = "/".join(filter(None, (self.path.strip("/"), inner.path.strip("/"))))
        return _Predicate(path, self.method if inner.method == ANY_METHOD else inner.method)


def routes_in(file: TracedFile) -> Iterator[Route]:
    w, unit = file.w, file.unit
    sites = [(site, call) for site in file.body.sites if (call := site.call) is not None and call.arguments]
    around: list[tuple[Site, list[_Predicate]]] = []
    root = [_Predicate(context_path(w, unit))]
    for site, call in sorted(sites, key=lambda each: each[0].name_start):
        w.memo.spent = 0
        while around and around[-1][0].end <= site.name_start:
            around.pop()
        outer = around[-1][1] if around else root
        *given, last = call.arguments
        if site.name in _NESTS and (tests := given or _extended(site, call)):
            around.append((site, _all_of(file, outer, tests)))
        elif (site.name in _VERBS or (site.name in _ROUTES and given)) and (handlers := _handlers(w, unit, last)):
            own = _Predicate(method=site.name) if site.name in _VERBS else _Predicate()
            for each in _all_of(file, [each.joined(own) for each in outer], given):
                yield Route("spring", f"/{each.path}", each.method, handlers, site)


def _extended(site: Site, call: x.Invocation) -> list[x.Expr]:
    """Returns the receiver in Kotlin's `"/api".nest { }`."""
    return [call.callee.owner] if site.name == "nest" and type(call.callee) is x.Extended else []


def _all_of(file: TracedFile, found: list[_Predicate], tests: list[x.Expr], depth: int = MAX_DEPTH) -> list[_Predicate]:
    for test in tests:
        inner = _predicates(file, test, depth - 1) if depth else [_Predicate(HOLE)]
        found = list(dict.fromkeys(each.joined(other) for each in found for other in inner))[:MAX_ROUTES]
    return found


def _predicates(file: TracedFile, expr: x.Expr, depth: int) -> list[_Predicate]:
    """Returns the ways to meet a path, or a predicate such as `GET("/a").and(accept(JSON))`."""
    expr = next(alternatives(file.unit, expr), expr)
    if type(expr) is not x.Call:
        return [_Predicate(file.trace(expr).text())]
    callee = expr.callee.options[0] if type(expr.callee) is x.FirstDefined else expr.callee
    name = callee.name if isinstance(callee, x.Name | x.Member | x.Extended) else ""
    given = list(expr.arguments)
    if name in _VERBS or name == "path":
        return _all_of(file, [_Predicate(method=name if name in _VERBS else ANY_METHOD)], given, depth)
    verb = next(alternatives(file.unit, given[0]), None) if name == "method" and given else None
    if isinstance(verb, x.Member | x.Extended):
        return [_Predicate(method=verb.name if verb.name in _VERBS else ANY_METHOD)]
    if name == "and" and isinstance(callee, x.Member | x.Extended):
        return _all_of(file, [_Predicate()], [callee.owner, *given], depth)
    if name == "or" and isinstance(callee, x.Member | x.Extended):
        return [each for one in (callee.owner, *given) for each in _all_of(file, [_Predicate()], [one], depth)]
    return [_Predicate()]


def _handlers(w: World, unit: Unit, expr: x.Expr) -> list[Symbol]:
    """A handler is a function, or an object with the method `handle`."""
    values = evaluation.evaluate(w, unit, expr)
    objects = tuple(filter(is_ours, values))
    found = (*values, *(members.of_values(w, unit, objects, "handle", x.Want.CALLEE) if objects else ()))
    return [each.symbol for each in found if type(each) is Ref and each.symbol.is_function and each.symbol.is_in_graph]
