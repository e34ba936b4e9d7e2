"""Which services an object is a client of: by the call that made it, or by the type that it is declared with."""

from __future__ import annotations

import re
from collections.abc import Iterator

from callsite.facts import expressions as x
from callsite.facts.definitions import Kind
from callsite.facts.expressions import Expr
from callsite.models.grpc import generated, services
from callsite.models.grpc.generated import Imported
from callsite.models.grpc.services import DESCRIPTOR, Service
from callsite.models.routes import TracedFile
from callsite.resolve import evaluation
from callsite.resolve.units import Unit
from callsite.resolve.values import Instance, Outside, Value, project_symbols

MAX_DEPTH = 4
_GENERATED = r"(?:New)?(\w+?)(?:(?:Async)?Stub|(?:Promise)?Client(?:Sync|Impl)?)"
"""A pattern for the generated class of a service's clients, and for its constructor."""
_GIVEN_DESCRIPTOR = re.compile(
    r"@(connectrpc|bufbuild)/connect(-web)?\.(create)?(Promise|Callback)?Client"
    r"|nice-grpc(-web)?\.((create|Raw)?Client|.*\.create)"
)
"""The libraries' own makers and types of clients, which are first given a service's descriptor."""
_REMEMBERS_RESULT = ("useMemo", "useState")


def services_of(file: TracedFile, client: Expr) -> list[Service]:
    found = list(_declared(file, file.unit, client)) or list(_made(file, file.unit, client, MAX_DEPTH))
    for value in () if found else evaluation.evaluate(file.w, file.unit, client):
        if (name := _class_of(value)) and (own := re.fullmatch(_GENERATED, name.name)):
            found += services.behind(file, name, own[1])
    return list({each.full_name: each for each in found}.values())


def _class_of(value: Value) -> Imported | None:
    if type(value) is Instance and value.cls.is_in_graph:
        return Imported(value.cls.name, value.cls, ())
    module, _, name = value.name.rpartition(".") if type(value) is Outside else ("", "", "")
    return Imported(name, None, (module,)) if module else None


def _declared(file: TracedFile, unit: Unit, client: Expr) -> Iterator[Service]:
    """Reads the type of a parameter or a local."""
    expr = generated.held(unit, client)
    if type(expr) is x.ParameterValue:
        expr = unit.definitions[expr.function].parameters[expr.position].type or x.ANYTHING
    elif type(expr) is x.Declared:
        expr = expr.type
    for option in expr.options if type(expr) is x.Union else (expr,):
        if type(option) is x.Typed:
            yield from _of_type(file, unit, option, MAX_DEPTH)


def _of_type(file: TracedFile, unit: Unit, written: x.Typed, depth: int) -> list[Service]:
    if found := _named(file, unit, written.name, written.arguments):
        return found
    alias = name.symbol if (name := generated.imported(file.w, unit, written.name)) else None
    if depth and alias and alias.kind == Kind.TYPE and type(alias.definition.target) is x.Typed:
        return _of_type(file, alias.unit, alias.definition.target, depth - 1)
    return []


def _named(file: TracedFile, unit: Unit, name: Expr, arguments: tuple[Expr, ...]) -> list[Service]:
    """Reads a type with its type arguments, or a callee with its arguments."""
    if arguments and _takes_descriptor(file, unit, name):
        return services.named_by(file, unit, arguments[0], DESCRIPTOR)
    return services.named_by(file, unit, name, _GENERATED)


def _takes_descriptor(file: TracedFile, unit: Unit, name: Expr) -> bool:
    return _GIVEN_DESCRIPTOR.fullmatch(generated.written_name(file.w, unit, name)) is not None


def _made(file: TracedFile, unit: Unit, client: Expr, depth: int) -> Iterator[Service]:
    """Follows a client to where it was made. One that a function makes for any service has its caller's."""
    for home, expr in file.trace(client, unit).written() if depth else ():
        if isinstance(expr, x.Call | x.New):
            if found := _named(file, home, expr.callee, expr.arguments):
                yield from found
            elif given := [each for it in expr.arguments for each in services.named_by(file, home, it, DESCRIPTOR)]:
                yield from given if _makes_any_client(file, home, expr, depth) else ()
            else:
                yield from (each for it in _results(file, home, expr) for each in _made(file, *it, depth - 1))
        elif type(expr) is x.Item:
            yield from _made(file, home, expr.owner, depth - 1)
        else:
            yield from _declared(file, home, expr)


def _results(file: TracedFile, unit: Unit, call: x.Invocation) -> Iterator[tuple[Unit, Expr]]:
    """Yields what a called function of the project returns, and the type that it declares."""
    callee = generated.imported(file.w, unit, call.callee)
    is_memo = callee is not None and callee.name in _REMEMBERS_RESULT and call.arguments
    for function in project_symbols(evaluation.evaluate(file.w, unit, call.arguments[0] if is_memo else call.callee)):
        file.w.unit(function.unit.path)
        yield from ((function.unit, each) for each in (function.definition.value, function.definition.type) if each)


def _makes_any_client(file: TracedFile, unit: Unit, call: x.Invocation, depth: int) -> bool:
    for home, result in _results(file, unit, call) if depth else ():
        for maker_home, made in file.trace(result, home).written():
            name = made.name if type(made) is x.Typed else made.callee if type(made) is x.Call else x.ANYTHING
            if _takes_descriptor(file, maker_home, name):
                return True
            if type(made) is x.Call and _makes_any_client(file, maker_home, made, depth - 1):
                return True
    return False
