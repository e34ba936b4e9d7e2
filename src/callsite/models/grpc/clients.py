"""The requests of a service's clients. Each use of a client's method requests `/package.Service/Method`."""

from __future__ import annotations

from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.files import HOLE, Body, Site
from callsite.models.clients import Request
from callsite.models.grpc import generated, services, stubs
from callsite.models.grpc.names import PACKAGES
from callsite.models.grpc.services import METHOD, Rpc
from callsite.models.protobuf import files as protobuf
from callsite.models.routes import TracedFile
from callsite.resolve import evaluation
from callsite.resolve.memo import LIMITS
from callsite.resolve.units import Unit
from callsite.resolve.values import Outside, Value, is_vague

_ONLY_DESCRIBE = ("rpc", "createConnectQueryKey", "createConnectInfiniteQueryKey", "createProtobufSafeUpdater")
"""The functions that are given the descriptor of an rpc, and do not call it."""


def method_names(unit: Unit, body: Body) -> set[str]:
    """Returns each way in which clients may spell the rpcs of a `.proto` file, or of a generated one."""
    if protobuf.is_schema(unit.path):
        names = [each.name for each in unit.definitions if each.kind == Kind.METHOD]
    else:
        names = [name for spelled in generated.stated_services(unit, body).values() for name in spelled]
        # Protobuf-ES has a table of methods: an object at first, and later a type.
        for each in unit.definitions:
            held = each.value or each.type
            if type(held) is x.Typed and type(held.name) is x.Defined:
                inside = unit.definitions[held.name.definition].members or {}
                names += inside if each.name == "methods" else [each.name] if "methodKind" in inside else ()
    return {spelling for name in names for spelling in services.spellings(name)}


def requests_in(file: TracedFile) -> Iterator[Request]:
    if generated.FILES.fullmatch(file.unit.path):
        return
    for site in file.calls:
        file.w.memo.spent = 0
        try:
            rpcs = _requested(file, site)
        except LIMITS:
            rpcs = None
        if rpcs is None:
            yield Request([f"{HOLE}/{services.spellings(site.name)[1]}"], [METHOD], at=site, has_unknown_client=True)
        elif rpcs:
            declarations = [each for rpc in rpcs for each in rpc.declarations]
            yield Request([rpc.path for rpc in rpcs], [METHOD], at=site, declarations=declarations, is_literal=True)


def _requested(file: TracedFile, site: Site) -> list[Rpc] | None:
    """Returns None for the call of a method whose receiver may be a client, though none is in sight."""
    named = generated.held(file.unit, site.call.callee if site.call else site.expr)
    if not site.call and (described := services.rpcs_described(file, file.unit, named)):
        return [] if _is_only_described(file, site) else described
    if type(named) is not x.Member or named.name != site.name:
        return []
    if found := stubs.services_of(file, named.owner):
        return [rpc for each in found if (rpc := each.rpc(named.name))]
    is_unsure = site.call and any(map(_may_be_client, evaluation.evaluate(file.w, file.unit, named.owner)))
    return None if is_unsure else []


def _may_be_client(value: Value) -> bool:
    return is_vague(value) or (type(value) is Outside and value.name.startswith(PACKAGES) and "Client" in value.name)


def _is_only_described(file: TracedFile, read: Site) -> bool:
    takers = (each for each in file.body.sites if each.name in _ONLY_DESCRIBE and each.call)
    for taker in (each for each in takers if each.name_start < read.name_start < each.end):
        if taker.name != "rpc" or (taker.call and taker.call.arguments[0] == read.expr):
            return True
    return False
