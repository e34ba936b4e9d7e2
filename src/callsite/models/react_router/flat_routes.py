"""Routes that are named by their files: `routes/posts.$id.tsx` serves `/posts/:id`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.models.react_router.route_modules import framework_packages, is_app_folder, module_routes
from callsite.models.routes import Route
from callsite.resolve.units import Unit, World

_ROUTE_FILE = r"(?P<app>.*?)/routes/(?P<name>[^/]+?)(/route|/index)?\.[jt]sx?"
_NO_ROUTE = r".*\.(server|client|test|spec|d)"
_SEGMENT = r"(?:\[[^\]]*\]|[^.])+"
"""A dot parts segments, except in the brackets that escape it."""


def routes_in(w: World, unit: Unit) -> Iterator[Route]:
    file = re.fullmatch(_ROUTE_FILE, unit.path)
    if file is None or re.fullmatch(_NO_ROUTE, file["name"]):
        return
    is_app = file["app"].rpartition("/")[2] == "app" or is_app_folder(w, file["app"])
    has_file_routes = any(name.startswith(("@remix-run/", "@react-router/fs-")) for name in framework_packages(w, unit))
    segments = re.findall(_SEGMENT, file["name"])
    is_layout = not segments or (segments[-1].startswith("_") and segments[-1] != "_index")
    if is_app and has_file_routes and not is_layout:
        path = "/" + "/".join(_spelled(each) for each in segments if not each.startswith("_"))
        yield from module_routes(w, unit, path)


def _spelled(segment: str) -> str:
    segment = segment.removesuffix("_")
    if segment.startswith("(") and segment.endswith(")"):
        return _spelled(segment[1:-1]) + "?"
    return "*" if segment == "$" else re.sub(r"[\[\]]", "", re.sub(r"^\$", ":", segment))
