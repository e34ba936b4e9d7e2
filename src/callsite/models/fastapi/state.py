"""What the project keeps in the `state` of an application or a request."""

from __future__ import annotations

import re

from callsite.facts.expressions import Want
from callsite.models.kept import kept_on
from callsite.resolve import members
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWN, Outside, Values

_CONNECTIONS = (
    "fastapi.Request", "fastapi.WebSocket", "fastapi.requests.Request", "starlette.requests.Request",
    "starlette.requests.HTTPConnection", "starlette.websockets.WebSocket",
)  # fmt: skip
_APPLICATIONS = ("fastapi.FastAPI", "starlette.applications.Starlette", *(f"{each}.app" for each in _CONNECTIONS))
_KEPT = re.compile(r"(?P<holder>.+)\.state\.(?P<name>\w+)")


def member(w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
    holder = owner.name.removesuffix(".state")
    if (holder in _APPLICATIONS or holder in _CONNECTIONS) and (name == "state" or holder != owner.name):
        return (Outside(f"{owner.name}.{name}", members.MAX_OUTSIDE_STEPS),)
    kept = _KEPT.fullmatch(owner.name)
    if kept is None or kept["holder"] not in (*_APPLICATIONS, *_CONNECTIONS):
        return None
    is_of_application = kept["holder"] in _APPLICATIONS
    holders = _APPLICATIONS if is_of_application else _CONNECTIONS
    held = kept_on(w, unit, [f"{each}.state" for each in holders], kept["name"])
    if not held or not is_of_application:  # a request's state also has what the lifespan yields
        held = (*held, UNKNOWN)
    return members.of_values(w, unit, held, name, Want.VALUE)
