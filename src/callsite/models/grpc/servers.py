"""The routes of a server: one for each rpc of each service that is registered, at `/package.Service/Method`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr, Want
from callsite.facts.files import HOLE, Site
from callsite.models.grpc import generated, services
from callsite.models.grpc.services import METHOD, Rpc
from callsite.models.routes import Finding, Implementation, Route, TracedFile
from callsite.models.written import argument
from callsite.resolve import calls, evaluation, scopes
from callsite.resolve.units import Symbol, World
from callsite.resolve.values import Instance, Ref, Values, is_ours, merge, project_symbols
from callsite.schema.keys import local_key

GRPC, CONNECT = "grpc", "connect"
_GATEWAY = ""
"""Its routes are in its own generated code."""
_GENERATED_REGISTRARS = (
    # A pattern for the name, where the implementation is given, and the framework.
    (r"Register(\w+)Server", (1, "srv"), GRPC),
    (r"Register(\w+)HandlerServer", (2, "server"), _GATEWAY),
    (r"New(\w+)Handler", (0, "svc"), CONNECT),
    (r"add_(\w+)Servicer_to_server", (0, "servicer"), GRPC),
)
_TAKERS_OF_DESCRIPTORS = {"service": CONNECT, "addService": GRPC, "add": GRPC}


def routes_in(file: TracedFile) -> Iterator[Finding]:
    for site in file.calls:
        file.w.memo.spent = 0
        match site.name, site.call and site.call.arguments:
            case name, (descriptor, server, *_) if name in _TAKERS_OF_DESCRIPTORS:
                for service in services.named_by(file, file.unit, descriptor, services.DESCRIPTOR):
                    yield from _served(file, site, _TAKERS_OF_DESCRIPTORS[name], service, _objects(file, server))
            case "rpc", (descriptor, function, *_):
                handlers = project_symbols(evaluation.evaluate(file.w, file.unit, function))
                for rpc in services.rpcs_described(file, file.unit, descriptor):
                    yield from _route(site, CONNECT, rpc, handlers)
            case name, (path, function, *_) if re.fullmatch(r"New(Unary|\w+Stream)Handler(Simple)?", name):
                yield from _by_hand(file, site, path, function)
                yield from _registered(file, site)
            case _:
                yield from _registered(file, site)


def _registered(file: TracedFile, site: Site) -> Iterator[Finding]:
    """Where the server is not in sight, the handlers are the methods of the interface that it must meet."""
    w, unit, call = file.w, file.unit, site.call
    callee = call.callee if call else site.expr
    for pattern, place, framework in _GENERATED_REGISTRARS:
        for service in services.named_by(file, unit, callee, pattern) if re.fullmatch(pattern, site.name) else ():
            given = argument(call, *place) if call else None
            servers = _objects(file, given) if given else ()
            if not servers:
                functions = [each for each in scopes.named(w, unit, callee, Want.CALLEE) if type(each) is Ref]
                servers = merge([calls.parameter_type(w, each, place[0]) for each in functions])
            yield from _served(file, site, framework, service, servers)


def _by_hand(file: TracedFile, site: Site, path: Expr, function: Expr) -> Iterator[Finding]:
    """Reads a procedure that Connect is given outside the constructor which is generated for a service."""
    enclosing, text = file.unit.symbol(site.enclosing), file.trace(path).text()
    service = text.rpartition("/")[0].rpartition(".")[2].lstrip("/")
    if file.trace(site.expr).callee_name() and enclosing.name != f"New{service}Handler" and text != HOLE:
        yield Route(CONNECT, text, METHOD, project_symbols(evaluation.evaluate(file.w, file.unit, function)), site)


def _objects(file: TracedFile, server: Expr) -> Values:
    """Returns the project's objects that an argument may be. What was made says more than what is declared."""
    made = (*_literals(file, server), *file.trace(server, through_calls=True).values())
    return tuple(filter(is_ours, made)) or tuple(filter(is_ours, evaluation.evaluate(file.w, file.unit, server)))


def _literals(file: TracedFile, server: Expr) -> list[Instance]:
    """A variable that declares its type holds no value, but the object literal that it is given has its name."""
    name = generated.imported(file.w, file.unit, server)
    if name is None or (variable := name.symbol) is None or variable.kind != Kind.VARIABLE:
        return []
    literal = file.w.symbol_at(variable.unit.path, local_key(variable.definition.qualified_name, Kind.CLASS))
    return [Instance(literal)] if literal else []


def _served(
    file: TracedFile, site: Site, framework: str, service: services.Service, servers: Values
) -> Iterator[Finding]:
    w = file.w
    own_names = [name for each in servers if type(each) is Instance for name in w.member_names(each.cls)]
    for rpc in service.rpcs.values() or filter(None, map(service.rpc, filter(str.isidentifier, own_names))):
        handlers = _methods(w, file, servers, rpc)
        if handlers or service.rpcs:
            yield from _route(site, framework, rpc, handlers)


def _methods(w: World, file: TracedFile, servers: Values, rpc: Rpc) -> list[Symbol]:
    for name in dict.fromkeys(services.spellings(rpc.name)):
        if found := project_symbols(evaluation.member_values(w, file.unit, servers, name)):
            return list(dict.fromkeys(found))
    return []


def _route(site: Site, framework: str, rpc: Rpc, handlers: list[Symbol]) -> Iterator[Finding]:
    if framework != _GATEWAY:
        yield Route(framework, rpc.path, METHOD, handlers, site, is_exact=len(handlers) == 1)
    for handler in handlers:
        if not generated.FILES.fullmatch(handler.unit.path):
            yield from (Implementation(handler, each, site) for each in rpc.declarations)
