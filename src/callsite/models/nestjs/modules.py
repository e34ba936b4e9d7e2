"""What comes before a handler's own path: its version, the path of its module, and that of its controller."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts.files import HOLE, shared_key
from callsite.languages.folders import join, upwards
from callsite.languages.typescript.registrations import REGISTRATIONS, SETTER_OF_VERSIONS
from callsite.models.es_modules import runnable
from callsite.models.routes import MAX_DEPTH, Mount, Traced, TracedFile
from callsite.models.script_literals import Source
from callsite.resolve.units import Unit
from callsite.resolve.values import Outside


def mounts_in(file: TracedFile) -> Iterator[Mount]:
    for site in file.calls:
        call, decorated = file.trace(site.expr), file.unit.symbol(site.enclosing)
        given = call.argument(0)
        match call.callee_name():
            case "@nestjs/common.Controller" if decorated.is_class:
                paths = given.key("path") or given
                texts = [each.text() for each in paths.items()] if given.key("path") or not _is_object(given) else []
                yield from (Mount(decorated, path) for path in texts or [""])
                yield from (Mount(decorated, each, is_version=True) for each in _versions(file, given.key("version")))
            case "@nestjs/common.Version":
                yield from (Mount(decorated, each, is_version=True) for each in _versions(file, given))
            case "@nestjs/common.Module":
                for controller in given.key("controllers").items():
                    yield from (Mount(cls, parent=decorated) for cls in runnable(controller.values()))
            case "@nestjs/core.RouterModule.register":
                yield from _module_paths(given, "", MAX_DEPTH)


def _is_object(options: Traced) -> bool:
    return any(options.key(name) for name in ("version", "host", "scope", "durable"))


def _module_paths(routes: Traced, above: str, depth: int) -> Iterator[Mount]:
    """A child is a route like its parent, or else just a module."""
    for route in routes.items() if depth else ():
        path = f"{above}/{route.key('path').text().strip('/')}".rstrip("/") if route.key("path") else above
        yield from (Mount(module, path) for module in runnable((route.key("module") or route).values()))
        yield from _module_paths(route.key("children"), path, depth - 1)


def _versions(file: TracedFile, own: Traced) -> list[str]:
    """Returns the segment of each version that a controller or a handler serves, if versions are in the path."""
    options = _versioning(file)
    if options is None or any(
        type(each) is Outside and not each.name.endswith(".URI") for each in options.entry("type").values()
    ):
        return []
    written = options.entry("prefix")
    prefix = "v" if written.is_null else written.text() or ""
    names = [each.text() for each in own.items()] if own else options.entry("defaultVersion").texts()
    return ["" if HOLE in name else prefix + name for name in names]


def _versioning(file: TracedFile) -> Source | None:
    """Returns the options that the nearest `main` module gives to `enableVersioning`."""
    if (main := main_module(file)) is None:
        return None
    published = main.published.get(shared_key(REGISTRATIONS, SETTER_OF_VERSIONS), ())
    calls = (main.definitions[each].value for each in published)
    return next((Source(file.w, main, call).argument(0) for call in calls if call is not None), None)


def main_module(file: TracedFile) -> Unit | None:
    """Returns the nearest `main.ts` above a file, which starts its application."""
    paths = (join(folder, "main.ts") for folder in upwards(file.unit.folder))
    return next((file.w.unit(path) for path in paths if file.w.is_file(path)), None)
