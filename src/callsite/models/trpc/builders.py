"""The server's side: from `initTRPC` to routers, procedures and middleware.

Each builder holds two things: the context that its functions are given, and its middleware so far.
"""

from __future__ import annotations

from callsite.facts.expressions import Call, Want
from callsite.models.script_literals import Source, functions_in
from callsite.models.trpc.routers import PROCEDURES, router_of
from callsite.resolve import calls, evaluation, members, standard_names
from callsite.resolve.calls import Arguments
from callsite.resolve.units import Symbol, Unit, World
from callsite.resolve.values import MISSING, UNKNOWNS, Outside, Ref, Values, merge
from callsite.schema.keys import ANONYMOUS

INIT = "@trpc/server.initTRPC"
ROOT = "@trpc/server.RootObject"
BUILDER = "@trpc/server.ProcedureBuilder"
MIDDLEWARE = "@trpc/server.MiddlewareBuilder"
CONTEXT = "@trpc/server.Context"
"""It has the members of the declared context, and any that a middleware adds."""
CALLER_FACTORY = "@trpc/server.RouterCaller"
"""A function that returns a caller of the router that it holds."""
_ADD_MIDDLEWARE = {
    **{f"{BUILDER}.{name}": BUILDER for name in ("use", "concat", "unstable_concat")},
    f"{ROOT}.middleware": MIDDLEWARE,
    f"{MIDDLEWARE}.unstable_pipe": MIDDLEWARE,
}
_MAKE_PROCEDURES = {f"{BUILDER}.{kind}": name for name, kind in PROCEDURES.items()}


def _made(name: str, *held: Values) -> Values:
    return (Outside(name, is_instance=True, carries=True, arguments=held),)


def _held(builder: Outside) -> tuple[Values, Values]:
    context, middleware = builder.arguments if len(builder.arguments) == 2 else (UNKNOWNS, ())
    return context, middleware


def member(w: World, unit: Unit, owner: Outside, name: str) -> Values | None:
    if owner.name == CONTEXT and owner.arguments:
        found = members.of_values(w, unit, owner.arguments[0], name, Want.VALUE)
        return UNKNOWNS if MISSING in found else found
    return _made(BUILDER, *_held(owner)) if owner.name == ROOT and name == "procedure" else None


def result(w: World, called: Outside, arguments: Arguments) -> Values | None:
    owner, _, method = called.name.rpartition(".")
    context, middleware = _held(called)
    if owner == INIT:
        if method == "context" and arguments.type_arguments:
            context = _declared_context(w, arguments)
        return _made(ROOT if method == "create" else INIT, context, ())
    given = range(len(arguments.exprs))
    if given and called.name in _MAKE_PROCEDURES:
        return _made(_MAKE_PROCEDURES[called.name], arguments[0])
    if given and called.name in _ADD_MIDDLEWARE:
        return _made(_ADD_MIDDLEWARE[called.name], context, merge([middleware, _functions(arguments[0])]))
    if owner == ROOT and method in ("router", "mergeRouters"):
        return (router_of(merge([arguments[position] for position in given])),)
    if owner == ROOT and method == "createCallerFactory" and given:
        return (Outside(CALLER_FACTORY, carries=True, arguments=(arguments[0],)),)
    return _made(BUILDER, context, middleware) if owner == BUILDER else None


def _declared_context(w: World, arguments: Arguments) -> Values:
    """The type is that of the context, or of the function that makes it."""
    unit = arguments.unit
    declared = evaluation.evaluate(w, unit, arguments.type_arguments[0])
    if makers := tuple(calls.signatures(w, declared)):
        return evaluation.awaited(w, unit, calls.result(w, makers, Arguments.of(w, unit, UNKNOWNS)))
    return declared


def expected(w: World, unit: Unit, called: Outside) -> Values | None:
    """Returns the type of a handler or a middleware."""
    if called.name not in _MAKE_PROCEDURES and called.name not in _ADD_MIDDLEWARE:
        return None
    resolver = standard_names.named(w, unit, "@trpc/server.ProcedureResolver")
    return evaluation.instances(w, resolver, (_made(CONTEXT, _held(called)[0]),))


def _functions(given: Values) -> Values:
    """Returns the middleware that is given, itself or in a builder."""
    found = merge([_held(each)[1] if type(each) is Outside else (each,) for each in given])
    return tuple(each for each in found if type(each) is Ref)


def functions_run(call: Source, callee: str, procedure: Symbol) -> list[Symbol]:
    """Returns the middleware and the handler of a call that makes a procedure, but not those written inside it."""
    if callee not in _MAKE_PROCEDURES or type(call.expr) is not Call:
        return []
    functions = functions_in(merge([_functions(call.at(call.expr.callee).values()), call.argument(0).values()]))
    return [each for each in functions if each.name != ANONYMOUS or each.parent is not procedure]
