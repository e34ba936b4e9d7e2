"""Clients of every kind: how each is made from a router, and what its calls of a procedure run and return."""

from __future__ import annotations

from callsite.facts.expressions import Invocation, Member
from callsite.facts.files import Site
from callsite.models.script_literals import Source
from callsite.models.trpc import routers
from callsite.models.trpc.builders import CALLER_FACTORY
from callsite.resolve import calls, evaluation, standard_names
from callsite.resolve.calls import Arguments
from callsite.resolve.model_rows import ModelRows
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Instance, Outside, Values, project_symbols

_MAKERS = frozenset({
    "createTRPCClient", "createTRPCProxyClient", "createTRPCReact", "createTRPCNext", "createTRPCNuxtClient",
    "createTRPCOptionsProxy", "createTRPCQueryUtils", "createServerSideHelpers", "createProxySSGHelpers",
    "experimental_createTRPCNextAppDirClient", "experimental_createTRPCNextAppDirServer",
})  # fmt: skip
_MAKERS_OF_SEVERAL = frozenset({"createTRPCContext", "createHydrationHelpers"})
_SEVERAL = "@trpc/client.Helpers"
_RETURN_THE_ROUTER = frozenset({
    CALLER_FACTORY, f"{_SEVERAL}.useTRPC", f"{_SEVERAL}.useTRPCClient",
    *(f"{routers.ROUTER}.{name}" for name in ("createCaller", "createClient", "useUtils", "useContext")),
})  # fmt: skip
_RESULT = "@trpc/client.Result"
"""What a hook returns. It holds the procedure's output."""

_PROMISING = frozenset({"query", "mutate", "fetch", "ensureData"})
_HOOKS = frozenset({"useQuery", "useMutation"})


def member(w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
    if not owner.arguments:
        return None
    if owner.name == routers.ROUTER:
        return routers.entry(w, unit, owner, name) or ((owner,) if name == "client" else None)
    if owner.name == _SEVERAL and name == "trpc":
        return (routers.router_of(owner.arguments[0]),)
    return owner.arguments[0] if owner.name == _RESULT and name == "data" else None


def result(w: World, called: Outside, arguments: Arguments) -> Values | None:
    owner, _, method = called.name.rpartition(".")
    if method in _MAKERS or method in _MAKERS_OF_SEVERAL:
        router = routers.router_of(_router_given(w, arguments))
        return (
            router
            if method in _MAKERS
            else Outside(_SEVERAL, is_instance=True, carries=True, arguments=router.arguments),
        )
    if not called.arguments:
        return None
    if called.name in _RETURN_THE_ROUTER:
        return (routers.router_of(called.arguments[0]),)
    unit, held = arguments.unit, called.arguments[0]
    if called.name in routers.PROCEDURES or (owner in routers.PROCEDURES and method in _PROMISING):
        return _promise(w, unit, _output(w, unit, held))
    if owner in routers.PROCEDURES and method in _HOOKS:
        return (Outside(_RESULT, is_instance=True, carries=True, arguments=(_output(w, unit, held),)),)
    return _promise(w, unit, held) if called.name == f"{_RESULT}.mutateAsync" else None


def _router_given(w: World, arguments: Arguments) -> Values:
    if arguments.type_arguments:
        return evaluation.evaluate(w, arguments.unit, arguments.type_arguments[0])
    return evaluation.member_values(w, arguments.unit, arguments[0], "router") if arguments.exprs else UNKNOWNS


def _output(w: World, unit: Unit, handler: Values) -> Values:
    return evaluation.awaited(w, unit, calls.result(w, handler, Arguments.of(w, unit, UNKNOWNS))) or UNKNOWNS


def _promise(w: World, unit: Unit, values: Values) -> Values:
    cls = standard_names.class_named(w, unit, "Promise")
    return UNKNOWNS if cls is None else (Instance(cls, (values,)),)


def add_call(rows: ModelRows, site: Site, call: Invocation, callee: str) -> None:
    """Adds the procedure that a call such as `api.post.byId.useQuery()` runs, where its key only names a variable."""
    owner, _, method = callee.rpartition(".")
    if owner in routers.PROCEDURES and type(call.callee) is Member:
        # A caller on the server calls the key itself.
        is_called = method == rows.unit.rules.call_member
        key = Source(rows.w, rows.unit, call.callee if is_called else call.callee.owner).named()
        for variable in () if project_symbols(key) else routers.declarations(rows.w, key):
            rows.runs(site, variable)
