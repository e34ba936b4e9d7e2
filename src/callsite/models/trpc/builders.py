"""The server's side: from `initTRPC` to routers, procedures and middleware. A builder holds its middleware so far."""

from __future__ import annotations

from callsite.facts.expressions import Call
from callsite.models.script_literals import Source, functions_in
from callsite.models.trpc.routers import PROCEDURES, router_of
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Symbol
from callsite.resolve.values import UNKNOWNS, Outside, Ref, Values, merge
from callsite.schema.keys import ANONYMOUS

INIT = "@trpc/server.initTRPC"
ROOT = "@trpc/server.RootObject"
BUILDER = "@trpc/server.ProcedureBuilder"
MIDDLEWARE = "@trpc/server.MiddlewareBuilder"
CALLER_FACTORY = "@trpc/server.RouterCaller"
"""A function that returns a caller of the router that it holds."""
_ADD_MIDDLEWARE = ("use", "concat", "unstable_concat")
_PROCEDURE_OF = {kind: name for name, kind in PROCEDURES.items()}


def _made(name: str, held: tuple[Values, ...]) -> Values:
    return (Outside(name, is_instance=True, carries=True, arguments=held),)


def member(owner: Outside, name: str) -> Values | None:
    return _made(BUILDER, owner.arguments) if owner.name == ROOT and name == "procedure" else None


def result(called: Outside, arguments: Arguments) -> Values | None:
    owner, _, method = called.name.rpartition(".")
    count = len(arguments.exprs)
    if owner == INIT:
        return _made(ROOT if method == "create" else INIT, ())
    if owner == BUILDER:
        if method in _PROCEDURE_OF:
            return _made(_PROCEDURE_OF[method], (arguments[0] if count else UNKNOWNS,))
        added = _middleware(arguments[0]) if method in _ADD_MIDDLEWARE and count else ()
        return _made(BUILDER, (merge([*called.arguments, added]),))
    if count and (called.name == f"{ROOT}.middleware" or owner == MIDDLEWARE):
        return _made(MIDDLEWARE, (merge([*called.arguments, _middleware(arguments[0])]),))
    if owner == ROOT and count:
        if method in ("router", "mergeRouters"):
            return (router_of(merge([arguments[position] for position in range(count)])),)
        if method == "createCallerFactory":
            return (Outside(CALLER_FACTORY, carries=True, arguments=(arguments[0],)),)
    return None


def _middleware(given: Values) -> Values:
    """Returns the functions that are given, themselves or in a builder."""
    groups = [merge(list(each.arguments)) if type(each) is Outside else (each,) for each in given]
    return tuple(each for each in merge(groups) if type(each) is Ref)


def functions_run(call: Source, callee: str, procedure: Symbol) -> list[Symbol]:
    """Returns the middleware and the handler of a call that makes a procedure, but not those written inside it."""
    owner, _, method = callee.rpartition(".")
    if owner != BUILDER or method not in _PROCEDURE_OF or type(call.expr) is not Call:
        return []
    functions = functions_in(merge([_middleware(call.at(call.expr.callee).values()), call.argument(0).values()]))
    return [each for each in functions if each.name != ANONYMOUS or each.parent is not procedure]
