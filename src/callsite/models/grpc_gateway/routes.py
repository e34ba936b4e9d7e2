"""The routes in the code that gRPC-Gateway generates.

Each is a `mux.Handle(method, pattern, func...)`. The pattern is compiled, so the path is taken from the call inside the
function that puts it in the request's context.
"""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import Body
from callsite.models.routes import Route
from callsite.resolve.units import Unit


def routes_in(unit: Unit, body: Body) -> Iterator[Route]:
    calls = [(site, call) for site in body.sites if (call := site.call) is not None]
    paths = {site.enclosing: _text(call.arguments) for site, call in calls if site.name == "WithHTTPPathPattern"}
    for site, call in calls:
        if site.name == "Handle":
            match call.arguments:
                case [method, _, x.Defined(function)] if path := paths.get(function):
                    verb = method.name.removeprefix("Method") if type(method) is x.Member else _text((method,))
                    yield Route("grpc-gateway", path, verb.upper(), [unit.symbol(function)], site)


def _text(arguments: tuple[x.Expr, ...]) -> str:
    return next((each.text or "" for each in arguments[:1] if type(each) is x.Literal), "")
