"""The routes in the code that gRPC-Gateway generates.

Each is a `mux.Handle(method, pattern, func...)`. The pattern is compiled, so the path is taken from the call inside the
function that puts it in the request's context.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.files import Body
from callsite.models.inflection import singular
from callsite.models.routes import Route
from callsite.resolve.units import Unit

_VARIABLE = re.compile(r"\{([\w.]+)=([^{}]*)\}")


def routes_in(unit: Unit, body: Body) -> Iterator[Route]:
    calls = [(site, call) for site in body.sites if (call := site.call) is not None]
    paths = {site.enclosing: _text(call.arguments) for site, call in calls if site.name == "WithHTTPPathPattern"}
    for site, call in calls:
        if site.name == "Handle":
            match call.arguments:
                case [method, _, x.Defined(function)] if path := paths.get(function):
                    verb = method.name.removeprefix("Method") if type(method) is x.Member else _text((method,))
                    yield Route(
                        "grpc-gateway", _VARIABLE.sub(_segments, path), verb.upper(), [unit.symbol(function)], site
                    )


def _segments(variable: re.Match[str]) -> str:
    """Writes `{name=users/*/files/**}` as the segments that it takes: `users/{user}/files/*name`."""
    segments = variable[2].split("/")
    collections = [variable[1], *map(singular, segments)]
    return "/".join(
        {"*": f"{{{collection}}}", "**": f"*{variable[1]}"}.get(segment, segment)
        for segment, collection in zip(segments, collections, strict=False)
    )


def _text(arguments: tuple[x.Expr, ...]) -> str:
    return next((each.text or "" for each in arguments[:1] if type(each) is x.Literal), "")
