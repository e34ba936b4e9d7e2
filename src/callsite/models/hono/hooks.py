"""Hono's methods return the application. Its declarations add each route to that type, which is costly to infer."""

from __future__ import annotations

import re

from callsite.resolve.calls import Arguments
from callsite.resolve.hooks import Hooks
from callsite.resolve.units import World
from callsite.resolve.values import Outside, Values

_CHAINED = re.compile(r"hono\.Hono\.(get|post|put|patch|delete|options|all|on|use|route|basePath|onError|notFound)")
_APPLICATION = Outside("hono.Hono", is_instance=True, carries=True)


class HonoHooks(Hooks):
    def result(self, w: World, called: Outside, arguments: Arguments) -> Values | None:
        return (_APPLICATION,) if _CHAINED.fullmatch(called.name) else None
