"""Guards, interceptors, pipes, filters and middleware, and the other methods that Nest calls by their names."""

from __future__ import annotations

from msgspec.structs import replace

from callsite.facts.expressions import Call, Want
from callsite.facts.files import Placement, Site
from callsite.models.nestjs.names import CONTRACTS
from callsite.models.script_literals import Source, functions_in
from callsite.resolve import members
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Outside

_LIFECYCLE = tuple(name for name in CONTRACTS.values() if "Module" in name or "Application" in name)
_BY_DECORATOR = {
    "WebSocketGateway": ("afterInit", "handleConnection", "handleDisconnect"),
    "CommandHandler": ("execute",),
    "QueryHandler": ("execute",),
    "EventsHandler": ("handle",),
    "Processor": ("process",),
    "Catch": ("catch",),
    "Injectable": ("canActivate", "intercept"),
    "Module": ("configure",),
}
METHOD_RUN_BY = {
    "UseGuards": "canActivate", "UseInterceptors": "intercept", "UsePipes": "transform", "UseFilters": "catch",
    "useGlobalGuards": "canActivate", "useGlobalInterceptors": "intercept", "useGlobalPipes": "transform",
    "useGlobalFilters": "catch", "Body": "transform", "Query": "transform", "Param": "transform",
    "UploadedFile": "transform", "UploadedFiles": "transform", "apply": "use",
}  # fmt: skip
"""For each call that takes enhancers, the method that they must have."""
_METHOD_OF_TOKEN = {
    "APP_GUARD": "canActivate", "APP_INTERCEPTOR": "intercept", "APP_PIPE": "transform", "APP_FILTER": "catch",
}  # fmt: skip


def _methods(w: World, cls: Symbol, name: str) -> list[Symbol]:
    return functions_in(members.declared(w, cls, name, Want.CALLEE, False))


def add_called_by_name(rows: ModelRows, cls: Symbol, at: Site | Placement, decorator: str = "") -> None:
    """Adds the hooks of a class that the container makes."""
    for name in (*_LIFECYCLE, *_BY_DECORATOR.get(decorator, ())):
        _add_method(rows, cls, name, at)


def _add_method(rows: ModelRows, cls: Symbol, name: str, at: Site | Placement) -> list[Symbol]:
    found = _methods(rows.w, cls, name)
    for method in found:
        rows.used_by_convention(method, at, "is called by Nest, which looks for its name")
    return found


def add_module(rows: ModelRows, site: Site, metadata: Source) -> None:
    """A provider needs no decorator to have its hooks called, and one with a global token enhances every route."""
    for provider in metadata.entry("providers").items():
        made = ("useClass", "useExisting", "useValue")
        token = provider.entry("provide").values()
        enhancing = [method for name, method in _METHOD_OF_TOKEN.items() if Outside(f"@nestjs/core.{name}", 1) in token]
        for cls in (cls for each in (provider, *map(provider.entry, made)) for cls in each.classes()):
            add_called_by_name(rows, cls, site)
            for name in enhancing:
                for method in _add_method(rows, cls, name, site):
                    rows.runs(site, method)


def add_enhancers(rows: ModelRows, site: Site, call: Source, name: str) -> None:
    """An enhancer on a class runs for each of its handlers."""
    given = map(call.at, call.expr.arguments if type(call.expr) is Call else ())
    classes = [cls for argument in given for item in argument.items() for cls in item.classes()]
    decorated = rows.unit.symbol(site.enclosing)
    handlers = [decorated]
    if decorated.is_class and classes:
        handlers += [each for each in rows.w.all_own_members(decorated) if each.definition.index in rows.out.decorators]
    for method in (each for cls in classes for each in _add_method(rows, cls, name, site)):
        for handler in handlers:
            if handler.is_function or len(handlers) == 1:
                rows.runs(replace(site, enclosing=handler.definition.index), method)
