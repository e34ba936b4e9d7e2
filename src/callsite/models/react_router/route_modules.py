"""The modules that the framework loads, and the exports that it reads of them."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from callsite.facts.expressions import Invocation, Literal
from callsite.facts.files import Site
from callsite.models.es_modules import DEFAULT, handlers, use_exports
from callsite.models.npm_packages import dependencies, package_folder
from callsite.models.routes import Route
from callsite.models.script_literals import configured
from callsite.resolve.hooks import Hooks
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World

NAME = "react-router"
FILE_ARGUMENTS = {"route": 1, "index": 0, "layout": 0}
"""Where each function of `routes.ts` takes the path of a module."""
_READ = (
    DEFAULT, "loader", "clientLoader", "action", "clientAction", "middleware", "clientMiddleware",
    "unstable_middleware", "unstable_clientMiddleware", "ErrorBoundary", "CatchBoundary", "HydrateFallback", "headers",
    "handle", "links", "meta", "shouldRevalidate", "Layout", "ServerComponent",
)  # fmt: skip
_READ_OF_ENTRIES = (DEFAULT, "handleError", "handleDataRequest", "streamTimeout", "unstable_instrumentations")
_REASON = "is an export that React Router reads"
_SUFFIXES = (".tsx", ".jsx", ".ts", ".js")


class RouterHooks(Hooks):
    def add_file(self, rows: ModelRows) -> None:
        if framework_packages(rows.w, rows.unit):
            is_entry = posixpath.basename(rows.unit.path).startswith("entry.")
            use_exports(rows, rows.unit, _READ_OF_ENTRIES if is_entry else _READ, _REASON)

    def add_call(self, rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
        module, _, name = callee.rpartition(".")
        if module == "@react-router/dev/routes" and name in FILE_ARGUMENTS:
            for written in call.arguments[FILE_ARGUMENTS[name] :][:1]:
                if type(written) is Literal and (unit := route_module(rows.w, rows.unit, written.text or "")):
                    use_exports(rows, unit, _READ, _REASON, site)


def framework_packages(w: World, unit: Unit) -> set[str]:
    """Returns the framework's packages among those that the file's own package depends on."""
    folder = package_folder(w, unit.folder)
    listed = set() if folder is None else dependencies(w, folder)
    return {name for name in listed if name.startswith(("@react-router/", "@remix-run/", "remix-flat-routes"))} - {
        "@remix-run/router"
    }


def is_app_folder(w: World, folder: str) -> bool:
    return any(w.is_file(posixpath.join(folder, f"root{suffix}")) for suffix in _SUFFIXES)


def route_module(w: World, config: Unit, path: str) -> Unit | None:
    """Returns the module that a configuration names, by a path from the application's folder."""
    folder = config.folder
    while folder and not is_app_folder(w, folder):
        folder = posixpath.dirname(folder)
    return w.unit(posixpath.normpath(posixpath.join(folder if is_app_folder(w, folder) else config.folder, path)))


def module_routes(w: World, unit: Unit, path: str, site: Site | None = None) -> Iterator[Route]:
    """Yields what a route module serves: its page and loaders on GET, and its actions on POST."""
    for method, names in (("GET", (DEFAULT, "loader", "clientLoader")), ("POST", ("action", "clientAction"))):
        if symbols := handlers(w, unit, *names):
            yield Route(NAME, _configured_basename(w, unit) + path, method, symbols, site)


def _configured_basename(w: World, module: Unit) -> str:
    folder = package_folder(w, module.folder) or ""
    for suffix in (".ts", ".js", ".mjs"):
        if w.is_file(path := posixpath.join(folder, f"react-router.config{suffix}")) and (unit := w.unit(path)):
            return (configured(w, unit, "basename").text() or "").rstrip("/")
    return ""


def joined(parent: str, path: str) -> str:
    """A child's path goes on from its parent's, unless it is absolute."""
    return path if path.startswith("/") else f"{parent.rstrip('/')}/{path}".rstrip("/") or "/"
